"""What managers and hosts do: the welcome, set-up, settings, bars and voids."""
