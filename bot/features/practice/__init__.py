"""Drills from a member's own mistakes, which come back until they are learnt."""
