"""Tells whether an AI render of a room is still the same room, and where it changed."""

__version__ = "0.1.0"
