"""Turns evidence into a score, a verdict and words."""
