"""What our self-contained HTML pages share: the frame, the pictures, and a viewer that compares two."""
