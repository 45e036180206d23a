"""Guess-the-Elo: rounds, series, practice and the daily game."""
