"""The rating networks, one module a design."""
