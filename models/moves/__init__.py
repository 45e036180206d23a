"""What people of each rating play in a position, and how long they take."""
