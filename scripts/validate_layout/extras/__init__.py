"""The side jobs. None imports another, or anything of the rooms."""
