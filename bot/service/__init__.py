"""What every front end uses: finding games, and getting them scored."""
