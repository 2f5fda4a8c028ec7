"""`review.py test`: how often a reviewer is right about pairs whose answer is known."""
