"""Turns whatever a person brings into a `Game`."""
