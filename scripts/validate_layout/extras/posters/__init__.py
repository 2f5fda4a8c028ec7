"""Scores poster layouts, and says which elements break which design principle."""
