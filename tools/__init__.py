"""Programs for maintainers, each run as `python -m tools.NAME`. They are not installed."""
