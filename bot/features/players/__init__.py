"""A player over many games: profile, progress and odds."""
