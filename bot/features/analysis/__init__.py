"""One game's card, its accuracy and its review."""
