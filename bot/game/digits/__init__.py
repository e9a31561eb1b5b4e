"""DIGITS at the table: challenges, calls, and the damage that they deal."""
