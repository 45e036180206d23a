"""Discord calls a server a guild."""

# Stands for "no server": the shared pool, and rounds in direct messages.
NO_GUILD = 0
