"""A member's linked chess accounts, and their asking to be forgotten."""
