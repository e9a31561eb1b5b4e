import json
import re
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from simcord import ResponseMessage

from tests.formats.record import FOLDER, cast

VERSIONS = sorted(int(dump.stem) for dump in FOLDER.glob("*.sql") if dump.stem.isdigit())
PASTS = sorted(dump.stem for dump in FOLDER.glob("*-past.sql"))


@pytest.fixture
def off_for():
    """The seconds between a recording and the start on it."""
    return 0


@pytest.fixture(params=VERSIONS)
async def old(request, table, off_for):
    """Restarts the table on a recorded database, with its Discord ids changed to this world's."""
    stem, backend = FOLDER / str(request.param), table.env.backend
    held = json.loads(stem.with_suffix(".json").read_text(encoding="utf-8"))
    present = cast(table)
    ids = {recorded: present[name].id for name, recorded in held["ids"].items()}
    cards = {}
    for name, card in held["cards"].items():
        posted = backend.create_message(ids[card["channel_id"]], table.bot.id, f"An old {name}")
        cards[name], ids[card["id"]] = ResponseMessage(table.env, posted), posted.id

    def here(path):
        saved = path.read_bytes().decode()
        return re.sub(r"\d{17,}", lambda found: str(ids.get(int(found[0]), found[0])), saved)

    async def tap(who, name, label):
        button = held["cards"][name]["buttons"][label]
        return (await table.stale(who, cards[name], button)).response

    async def drawn_afresh():
        """Have every card in the channel posted anew, and return their words."""
        before = len(table.messages())
        with closing(sqlite3.connect(table.database)) as db, db:
            db.execute("UPDATE messages SET owed = 1, message_id = NULL, interaction_id = NULL")
        await table.restart()
        return [
            each.content + "".join(f"\n{it.description}" for it in each.embeds)
            for each in table.messages()[before:]
        ]

    table.database = table.database.with_name("old.db")
    with closing(sqlite3.connect(table.database)) as connection:
        connection.executescript(here(stem.with_suffix(".sql")))
    await table.restart(down_for=max(0, held["time"] + off_for - table.env.now().timestamp()))
    return SimpleNamespace(
        tap=tap, drawn_afresh=drawn_afresh, export=here(stem.with_suffix(".csv")).encode()
    )
