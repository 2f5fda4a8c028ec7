"""Compares the aligned pictures."""
