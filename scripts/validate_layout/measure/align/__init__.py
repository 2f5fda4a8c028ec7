"""Finds where the reference lies in the render."""
