"""Locates the differences between screenshots.

"Upstream" is visual-parity-diff.mjs of dzhng/skills, whose metrics and files this job reproduces.
It calls the reference "current".
"""
