"""One module for each feature's commands."""
