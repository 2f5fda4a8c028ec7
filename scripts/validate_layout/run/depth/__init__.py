"""Reads depth files, and fetches the missing ones."""
