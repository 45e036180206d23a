"""Measures rating models on held-out games."""
