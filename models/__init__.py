"""Turns a `Game` into numbers."""
