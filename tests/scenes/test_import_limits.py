"""No file, and no number of sheets or previews, is large enough to hold up other tables."""

import threading
import unicodedata

import pytest

from bot.db.transaction import Transaction
from cogs.characters import import_cards
from tests.scenes.test_import import HEADER, bring_in, export, offer, refusal
from tests.table import MINUTE, labels, text


def guards(count, *, strain=0, first_player=1, each=50):
    rows = (f"\nGuard {n},1,2,3,<@{n // each + first_player}>,{strain}" for n in range(count))
    return f"{HEADER},player,strain{''.join(rows)}"


ACCENTS = "a" + "\u0301\u0316" * 250_000


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        (f"{HEADER}\n{ACCENTS},1,2,3", "at most 64 characters"),
        (f"{HEADER},wounds\nA,1,2,3,{ACCENTS}", "at most 100 characters"),
        (f'{HEADER},wounds\nA,1,2,3,"' + "x\n" * 400_000 + '"', "at most 20 wounds"),
        (f"{HEADER}\nA,{ACCENTS},2,3", "A rank is 1"),
        (f"{HEADER},item\nA,1,2,3," + "x" * 200_000, "Row 2, item: An item can be at most 64"),
        (HEADER + "," * 1_000_000 + "\nA,1,2,3" * 2000, "256 columns"),
        ("x\n" * 500_000, "2,000 rows"),
        ("Title\n" * 101 + f"{HEADER}\nA,1,2,3", "first 100 rows"),
    ],
    ids=range(8),
)
async def test_a_file_past_a_limit_is_refused_by_name(table, data, limit, short_texts_only):
    assert limit in await refusal(table, data)


async def test_an_endless_heading_is_cut_short(table, short_texts_only):
    assert "Import" in labels(await offer(table, f"{HEADER},{ACCENTS}\nA,1,2,3,x"))


@pytest.fixture
def short_texts_only(monkeypatch):
    """Normalising a long run of accents would take half a minute."""
    normalize = unicodedata.normalize

    def checked(form, typed):
        assert len(typed) < 2000
        return normalize(form, typed)

    monkeypatch.setattr(unicodedata, "normalize", checked)


async def test_a_file_that_discord_finds_too_large_still_gets_an_answer(table):
    table.env.inject_error("PATCH", "/webhooks/*", status=413, code=40005, times=1)
    assert "Discord's upload limit" in await table.refuse(table.gm, "character export")


async def test_a_full_server_takes_no_new_sheet_but_its_sheets_still_change(table):
    await table.create(table.ann, "Mara")
    assert "Row 2001, name: This takes the server past" in await refusal(table, guards(2000))
    await bring_in(table, guards(1999))
    assert "at most 2,000 characters" in await table.refuse(
        table.bob, "character create", name="Bo", best="composure", worst="reasoning"
    )
    await bring_in(table, guards(1, strain=3))
    assert await table.strain("Guard 0") == 3


async def test_a_small_file_rewrites_no_more_than_a_large_one_could_hold(table, monkeypatch):
    wounds = "\n".join(["A long cut " * 9] * 20)
    await bring_in(table, f'{HEADER},wounds\nGuard 0,1,2,3,"{wounds}"\nGuard 1,1,2,3,"{wounds}"')
    monkeypatch.setattr("bot.game.characters.sheet_files.MOST_BYTES", 3000)
    assert "hold more than the limit" in await refusal(table, guards(2, strain=3))
    await bring_in(table, guards(1, strain=3))
    assert (await table.strain("Guard 0"), await table.strain("Guard 1")) == (3, 0)


async def test_an_imports_list_of_changes_is_never_written_on_the_event_loop(table, monkeypatch):
    threads, write = set(), import_cards._changes

    def record(*arguments):
        threads.add(threading.current_thread())
        return write(*arguments)

    monkeypatch.setattr(import_cards, "_changes", record)
    assert "Guard 1" in text(await bring_in(table, guards(2)))
    assert threads
    assert threading.main_thread() not in threads


@pytest.fixture
def statements(monkeypatch):
    """Every statement that the bot runs."""
    ran, run = [], Transaction.all

    def record(transaction, sql, *values):
        ran.append(sql)
        return run(transaction, sql, *values)

    monkeypatch.setattr(Transaction, "all", record)
    return ran


async def test_a_channel_gm_moves_many_sheets_in_a_few_statements(table, statements):
    moderator = table.join("moderator", manage_messages=True)
    await bring_in(table, guards(200, each=1), moderator)
    statements.clear()
    await bring_in(table, guards(200, each=1, strain=2), moderator)
    assert (await export(table, moderator)).count(b"Guard") == 200
    assert len(statements) < 60


async def test_the_statements_of_an_import_do_not_grow_with_its_rows(table, statements):
    await bring_in(table, guards(500))
    statements.clear()
    await bring_in(table, guards(500, strain=2, first_player=100))
    assert len(statements) < 60
    assert max(map(len, statements)) < 5000
    assert "(<@109>) · Strain: 2" in text(
        await table.do(table.gm, "character show", character="Guard 499")
    )


async def test_previews_and_forms_are_limited_but_abandoned_ones_make_room(table):
    gm, file = table.gm, f"{HEADER}\nA,1,2,3"
    oldest = await offer(table, file)
    await table.wait(MINUTE)
    second = await offer(table, file)
    for _ in range(8):
        await gm.slash(table.channel, "wid call", attribute="composure")
    assert "at most 10 previews and forms" in await refusal(table, file)
    assert "at most 10" in await table.refuse(gm, "wid call", attribute="composure")
    assert "Import" in labels(await offer(table, file, table.ann))

    await table.wait(4 * MINUTE)
    assert "Import" in labels(await offer(table, file))
    assert "expired" in await table.refused(gm.click(oldest, label="Import"))
    await table.tap(gm, second, "Import")
    assert await table.strain("A") == 0
