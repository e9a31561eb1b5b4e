"""DIGITS at the table: challenges, and their reveals."""
