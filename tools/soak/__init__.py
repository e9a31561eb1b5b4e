"""Seeded play against a bot that keeps being killed, then an audit: `python -m tools.soak`."""
