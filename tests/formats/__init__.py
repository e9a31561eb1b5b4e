"""What each released format stored and posted. These files never change once released.

`N.sql` is a dump of the database, `N.json` the people and buttons that Discord held, and `N.csv`
an export. `N-past.*` hold a table with finished rounds and unsent messages, and its log file.
`python -m tests.formats.record` writes them for a new format.
"""
