"""Talks to people and remembers things."""
