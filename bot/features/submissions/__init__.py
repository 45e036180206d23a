"""Members' own games, queued for their server's rounds."""
