"""Records the statements that the bot runs, and finds those that read a whole table."""

import re
import sqlite3
from contextlib import closing

import aiosqlite

# A list of ids or rows that the query was given, or no table at all.
NOT_A_TABLE = re.compile(r"VIRTUAL TABLE|CONSTANT ROW|VALUES CLAUSE")
EXCUSED = (
    "SELECT id FROM users WHERE wants_dms",  # only as a server's purge ends
    "SELECT subject_id, kind, due_at, game_id",  # it stops at the index's first row
)


def watch_statements(monkeypatch):
    """Not SQLite's trace, which writes the values in: a literal can get a better plan than a ?."""
    statements = {}

    def watched(run):
        def record(connection, sql, values=()):
            if not sql.startswith("PRAGMA"):
                statements[sql] = values
            return run(connection, sql, values)

        return record

    for name in ("execute_fetchall", "execute"):
        monkeypatch.setattr(
            aiosqlite.Connection, name, watched(getattr(aiosqlite.Connection, name))
        )
    return statements


def assert_no_scans(table, statements):
    assert len(statements) > 80
    found = {
        sql: steps for sql, steps in scans(table, statements).items() if not sql.startswith(EXCUSED)
    }
    assert not found, found


def scans(table, statements):
    """The steps that read a whole table, for each statement that has any."""
    found = {}
    with closing(sqlite3.connect(table.database)) as connection:
        for sql, values in statements.items():
            plan = [step for *_, step in connection.execute(f"EXPLAIN QUERY PLAN {sql}", values)]
            if steps := [
                step for step in plan if is_scan(step) and not _reads_a_subquery(step, plan)
            ]:
                found[sql] = steps
    return found


def is_scan(step):
    """An automatic index is built by a scan, and a search that names no key is one."""
    return re.search(r"^SCAN|AUTOMATIC|^SEARCH [^(]*$", step) and not NOT_A_TABLE.search(step)


def _reads_a_subquery(step, plan):
    """The steps that make its rows are in the plan too. One of the same name may be a table's."""
    name = step.removeprefix("SCAN ")
    return plan.count(step) == 1 and (f"MATERIALIZE {name}" in plan or f"CO-ROUTINE {name}" in plan)
