"""Running a game: starting, changing, joining, pausing and ending it, and its status."""
