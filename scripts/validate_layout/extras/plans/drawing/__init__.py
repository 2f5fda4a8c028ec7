"""Draws a plan as SVG."""
