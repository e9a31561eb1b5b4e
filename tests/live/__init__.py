"""`make live`: checks that a host runs against their own Discord server. See docs/live.md.

The files named `check_*.py` are that suite, and only `__main__.py` collects them. The files named
`test_*.py` belong to `make test`, and run the suite against the stand-in on loopback.
"""
