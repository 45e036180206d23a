"""Show mode: a host and Twitch chat play the same rounds, on screen."""
