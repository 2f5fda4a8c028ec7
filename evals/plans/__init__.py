"""The floor-plan ablation: briefs, proposals, a baseline and the statistics."""
