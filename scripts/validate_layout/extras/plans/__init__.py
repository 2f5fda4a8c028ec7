"""Checks floor plans against a brief, repairs them and draws them."""
