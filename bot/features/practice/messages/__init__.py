"""Facts into words and pictures."""
