"""Facts into sentences, for the pictures and for every front end."""
