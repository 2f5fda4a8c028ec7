"""What two depth maps of one view show."""
