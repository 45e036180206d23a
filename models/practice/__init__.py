"""What a player should work on, and the positions from their games to practise it with."""
