"""Trains the move network."""
