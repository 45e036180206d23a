"""Measures how true the causes, the drills and the findings are, on real games and puzzles."""
