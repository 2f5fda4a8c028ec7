"""Scores a predicted stack of layers against the true one, as LayerD does."""
