"""DIGITS at the table: challenges, calls, fights and sealed throws."""
