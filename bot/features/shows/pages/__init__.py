"""The overlay, the host's page, and Twitch's chat."""
