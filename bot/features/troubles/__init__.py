"""Tells a host, once, what stands in the way of their server's settings."""
