"""What each released format stored and posted. These files never change once released.

`N.sql` is a dump of the database, `N.json` the people and buttons that Discord held, and `N.csv`
an export. `python -m tests.formats.record` writes them for a new format.
"""
