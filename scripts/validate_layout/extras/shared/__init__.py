"""What several side jobs use, and the rooms do not."""
