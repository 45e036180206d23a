"""How well a game was played, from its evals."""
