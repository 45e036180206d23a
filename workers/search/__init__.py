"""What the engine is asked about a game."""
