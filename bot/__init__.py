"""Digits & Danger: everything but the commands and cards, which are in `cogs`."""
