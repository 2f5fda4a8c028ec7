"""Finds pairs in files and folders, and takes each through the check to its saved result."""
