"""The ladder on which servers meet."""
