"""What the Python calls stand on. Nothing here writes a file or prints."""
