"""Finds each pair's depth maps, and fetches the missing ones."""
