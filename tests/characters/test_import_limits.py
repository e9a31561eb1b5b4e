"""No file, and no number of sheets or previews, is large enough to hold up other tables."""

import asyncio
import sqlite3
import threading
import unicodedata
from contextlib import closing

import discord
import pytest

from bot.characters import sheet
from bot.characters.importing import Plan
from bot.db.sql import Sql
from cogs.characters import import_cards
from tests.support.sheet_files import HEADER, bring_in, export, offer, refusal
from tests.support.table import MINUTE, id_of, labels, text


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
    monkeypatch.setattr("bot.characters.sheet_files.MAX_BYTES", 3000)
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
    ran, run = [], Sql.all

    def record(transaction, sql, *values):
        ran.append(sql)
        return run(transaction, sql, *values)

    monkeypatch.setattr(Sql, "all", record)
    return ran


async def test_a_channel_gm_moves_many_sheets_in_a_few_statements(table, statements):
    moderator = table.join("moderator", manage_messages=True)
    await bring_in(table, guards(200, each=1), moderator)
    statements.clear()
    await bring_in(table, guards(200, each=1, strain=2), moderator)
    assert (await export(table, moderator)).count(b"Guard") == 200
    assert len(statements) < 60


async def test_an_import_runs_no_statement_for_each_row(table, statements):
    await bring_in(table, guards(500))
    statements.clear()
    await bring_in(table, guards(500, strain=2, first_player=100))
    assert len(statements) < 100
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


@pytest.fixture
async def stretches(monkeypatch):
    """How many sheets were read from their rows between two turns of the event loop."""
    counts, read = [0], sheet.COLUMNS.read

    def count(*arguments):
        if not counts[-1]:
            asyncio.get_running_loop().call_soon(counts.append, 0)
        counts[-1] += 1
        return read(*arguments)

    monkeypatch.setattr(sheet.COLUMNS, "read", count)
    return counts


async def test_many_sheets_are_compared_and_exported_a_few_at_a_time(table, stretches):
    await bring_in(table, guards(500))
    await bring_in(table, guards(500, strain=2))
    names = [line.split(",")[0] for line in (await export(table)).decode().splitlines()[1:]]
    assert names == sorted(f"Guard {n}" for n in range(500))
    assert sum(stretches) >= 1500
    assert max(stretches) <= 100


@pytest.fixture
def meanwhile(table, monkeypatch):
    """Has SQL run once, after the bot has read a file's sheets and before it acts on them."""
    waiting, extend = [], Plan.extend

    async def extend_and_write(plan, tx, rows):
        steps = await extend(plan, tx, rows)
        while waiting:
            with closing(sqlite3.connect(table.database)) as db, db:
                db.execute(waiting.pop())
        return steps

    monkeypatch.setattr(Plan, "extend", extend_and_write)
    return waiting.append


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE characters SET item = 'Rope' WHERE name = 'Guard 0'",
        "UPDATE characters SET name = 'Guard 1', name_key = 'guard 1' WHERE name = 'Mara'",
        "DELETE FROM characters WHERE name = 'Guard 0'",
    ],
    ids=["edited", "name taken", "deleted"],
)
async def test_an_import_overwrites_no_change_made_while_it_reads(table, meanwhile, change):
    await table.create(table.ann, "Mara")
    await bring_in(table, guards(1))
    preview = await offer(table, guards(2, strain=3))
    meanwhile(change)
    assert "changed since" in text(await table.tap(table.gm, preview, "Import"))
    assert table.query("SELECT name FROM characters WHERE strain") == []


async def test_a_change_to_another_sheet_does_not_stop_an_import(table, meanwhile):
    await table.create(table.ann, "Mara")
    preview = await offer(table, guards(2, strain=3))
    meanwhile("UPDATE characters SET item = 'Rope'")
    await table.tap(table.gm, preview, "Import")
    assert await table.strain("Guard 1") == 3


async def test_someone_forgotten_while_an_import_reads_gets_no_sheet(table, meanwhile):
    preview = await offer(table, guards(2, each=1))
    meanwhile("DELETE FROM pending_form_parts WHERE user_id = 1")
    await table.tap(table.gm, preview, "Import")
    assert table.query("SELECT name FROM characters") == [("Guard 1",)]


async def test_a_preview_keeps_no_sheet_that_was_deleted_while_it_read(table, meanwhile):
    await table.create(table.ann, "Guard 0", item="Secretrope")
    meanwhile("DELETE FROM characters")
    assert "changed while I read" in text(await offer(table, guards(1)))
    assert table.query("SELECT * FROM pending_form_parts") == []


async def test_two_taps_at_once_import_once(table):
    preview = await offer(table, guards(120, strain=1))
    button = id_of(preview, "Import")
    await table.at_once(preview, (table.gm, button), (table.gm, button))
    assert len(table.saying("imported a file")) == 1
    assert table.query("SELECT count(*), sum(strain) FROM characters") == [(120, 120)]


async def test_large_files_leave_other_previews_their_turn_to_check_players(table, monkeypatch):
    asked, query = [], discord.Guild.query_members

    def count(guild, **options):
        asked.append(options)
        return query(guild, **options)

    monkeypatch.setattr(discord.Guild, "query_members", count)
    crowd = guards(2000, each=1)
    previews = [await offer(table, crowd) for _ in range(4)]
    assert "1990 more" in previews[0].content
    assert "couldn't check" not in previews[0].content
    assert "couldn't check 1900 players" in previews[-1].content
    assert len(asked) == 44
    assert "This is a bot" in await refusal(table, f"name,player\nA,{table.bot.mention}")

    await table.wait(2 * MINUTE)
    assert "couldn't check" not in (await offer(table, crowd)).content


async def test_one_import_changes_at_most_a_thousand_sheets(table):
    await bring_in(table, guards(1001))
    assert "at most 1,000 sheets" in await refusal(table, guards(1001, strain=1))
    await bring_in(table, guards(1, strain=1))
    assert "changed 1000 characters" in (await bring_in(table, guards(1001, strain=1))).content


async def test_an_import_sets_no_more_strain_than_a_command_could(table):
    for strain in (1000, 999999999):
        said = await refusal(table, guards(1, strain=strain))
        assert "Row 2, strain: Strain can be set to at most 999" in said
    await bring_in(table, guards(1, strain=999))
    assert "at most 999" in await refusal(table, guards(1, strain=1000))


async def test_a_sheet_that_play_took_past_the_limit_still_imports_as_it_is(table):
    await table.create(table.ann, "Mara", item="Rope")
    for _ in range(2):
        await table.do(table.ann, "wid strain", add=999)
    file = (await export(table)).replace(b"Rope", b"Torch")
    assert "Rope → Torch" in text(await bring_in(table, file))

    asked = await table.do(table.ann, "character delete", character="Mara")
    await table.tap(table.ann, asked, "Delete")
    await bring_in(table, file)
    assert await table.strain("Mara") == 1998


async def test_a_short_row_leaves_the_cells_that_it_lacks(table):
    header = "name,strain,athleticism,composure,reasoning,item,wounds,points,total_points,damage"
    await bring_in(table, f"{header}\nMara,0,1,2,3,Rope,Cut,7,10,3")
    for strain, rest in enumerate(("", ",", ",1,2,3"), start=1):
        await bring_in(table, f"{header}\nMara,{strain}{rest}")
        assert f"{strain},Cut,7,10,3".encode() in await export(table)
        assert b",1,2,3,,Rope," in await export(table)
    assert "all three ranks" in await refusal(table, f"{header}\nMara,0,2,1")
