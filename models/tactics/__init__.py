"""Why a line of play works: its tactics, what it wins and what it changes. No engine, no words."""
