"""How well `fix` masks and mends."""
