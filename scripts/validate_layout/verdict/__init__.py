"""From what was measured and seen to a verdict, its words and its picture."""
