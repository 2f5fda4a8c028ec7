"""Pictures, notes and reports."""
