"""What every feature stands on. Nothing here knows any one of them."""
