"""Discord calls a server a guild."""

# Stands for "no server": what all servers share, and direct messages.
NO_GUILD = 0
