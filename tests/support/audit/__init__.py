"""What must hold after any play. The state machine and the soak both check it.

`checks.run` holds all that people were shown against the database, and against `books.Books`,
a separate reckoning of every total.
"""
