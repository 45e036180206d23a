"""Duels, with a member or the model, and streaks."""
