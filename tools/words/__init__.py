"""Keeps the catalogues in bot/i18n: `make words`, or `python -m tools.words [CODE ...]`."""
