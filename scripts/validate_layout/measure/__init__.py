"""Compares two pictures by their geometry. Arrays in, typed values out."""
