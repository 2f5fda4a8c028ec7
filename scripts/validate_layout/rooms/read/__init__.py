"""Finds and reads the inputs of a validation."""
