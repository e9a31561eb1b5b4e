"""No player waits on a query that reads a whole table, so answers keep their speed as it grows."""

from tests.support.every_command import play_everything
from tests.support.queries import assert_no_scans, is_scan, scans, watch_statements


async def test_no_command_button_or_reminder_scans_a_table(table, monkeypatch):
    statements = watch_statements(monkeypatch)
    await play_everything(table)
    assert_no_scans(table, statements)


async def test_a_query_that_has_no_index_is_caught(table):
    assert scans(table, {"SELECT * FROM tests WHERE reason = ?": [""]})
    assert scans(table, {"SELECT * FROM tests ORDER BY player_id": []})
    assert scans(table, {"SELECT * FROM (SELECT max(reason) FROM tests GROUP BY +id) AS tests": []})


def test_the_rows_of_an_insert_are_not_taken_for_a_table():
    """As SQLite 3.54 words it."""
    assert not is_scan("SCAN 2-ROW VALUES CLAUSE")


async def test_every_foreign_key_is_indexed(table):
    """A plan does not show what a deletion cascades to."""
    unindexed = table.query(
        """SELECT child.name, link."from"
           FROM sqlite_master AS child, pragma_foreign_key_list(child.name) AS link
           WHERE link."from" NOT IN (
               SELECT part.name
               FROM pragma_index_list(child.name) AS each, pragma_index_info(each.name) AS part
               WHERE part.seqno = 0)"""
    )
    assert unindexed == []
