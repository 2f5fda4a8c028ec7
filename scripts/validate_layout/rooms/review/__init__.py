"""Brings in a second pair of eyes."""
