"""Plays every command and button."""

import aiosqlite


def watch_statements(monkeypatch):
    """Not SQLite's trace, which writes the values in: a literal can get a better plan than a ?."""
    statements, run = {}, aiosqlite.Connection.execute_fetchall

    def record(connection, sql, values=()):
        if not sql.startswith("PRAGMA"):
            statements[sql] = values
        return run(connection, sql, values)

    monkeypatch.setattr(aiosqlite.Connection, "execute_fetchall", record)
    return statements
