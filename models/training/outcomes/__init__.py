"""Predicting a game's result from what is known of its players."""
