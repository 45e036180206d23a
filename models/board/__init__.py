"""A compiled chess board: fast enough to weigh every legal move of every training game."""
