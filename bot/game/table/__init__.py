"""Running the table across both games: chasing, correcting, the log, and forgetting."""
