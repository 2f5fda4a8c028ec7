"""Compares the aligned pictures and depth maps."""
