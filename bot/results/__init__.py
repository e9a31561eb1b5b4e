"""Results once they are in: the log, statistics, Details and corrections."""
