"""The values that every part passes round, and their JSON."""
