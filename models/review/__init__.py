"""A game explained to its players: labels, moments in words, and how well each played."""
