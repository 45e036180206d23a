"""The scored games that rounds are played on, and who may know their answers."""
