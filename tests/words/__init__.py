"""Keeps the catalogues in bot/language: `make words`, or `python -m tests.words [CODE ...]`."""
