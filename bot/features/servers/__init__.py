"""A server's stored settings, its hosts, and the bot's joining and leaving it."""
