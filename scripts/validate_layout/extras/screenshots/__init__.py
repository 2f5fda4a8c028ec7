"""Locates the differences between two screenshots. It never says which one is right."""
