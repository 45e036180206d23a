"""Leaderboards, seasons and their champions, and the weekly post."""
