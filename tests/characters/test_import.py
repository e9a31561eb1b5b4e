import json
import sqlite3
from contextlib import closing

import pytest

from bot.db import schema
from cogs.ui.routes import Route
from tests.support.sheet_files import HEADER, bring_in, export, offer, refusal
from tests.support.table import id_of, labels, text

PARTY = (
    'name,athleticism,composure,reasoning,item,strain\nZoë,1,2,3,"Rope, silk",2\nRené,3,1,2,,0\n'
)


async def test_an_import_shows_what_it_would_do_and_waits(table):
    await table.create(table.ann, "Zoë", expertise="Maps")
    preview = await offer(table, PARTY)
    assert "would create 1 character and change 1 character" in preview.content
    assert "Strain: 0 → 2" in text(preview)
    assert (await table.strain("Zoë"), labels(preview)) == (0, ["Import", "Cancel"])

    await table.restart()
    button = id_of(preview, "Import")
    await table.tap(table.gm, preview, "Import")
    assert (labels(preview), table.pinged(table.last())) == ([], {"ann"})
    zoe = text(await table.do(table.ann, "character show"))
    assert "Strain: 2" in zoe
    assert "Expertise: Maps\nItems: Rope, silk" in zoe
    assert "René" in text(await table.do(table.gm, "character show"))
    assert "already done" in await table.refused(table.stale(table.gm, preview, button))


async def test_an_import_does_only_what_its_preview_showed(table):
    preview = await offer(table, PARTY)
    await table.create(table.ann, "René")
    assert "changed since" in await table.refused(table.gm.click(preview, label="Import"))


async def test_export_then_import_gives_the_same_sheets_and_formulas_stay_text(table):
    names = ["=SUM(A1)", "'=quoted", "-", '@home; "x"', "龍 🐉"]
    for name in names:
        await table.create(table.ann, name, expertise="+1", second_item="'tis")
    for wound in ("=cut", "-burn, deep"):
        await table.do(table.ann, "wid wound add", text=wound)
    await table.roll(table.ann, 2, 2, 3, 5)
    exported, before = (
        await export(table),
        table.query("SELECT name, wounds, strain FROM characters ORDER BY name"),
    )
    assert b"'=SUM(A1)" in exported
    assert b",'+1," in exported
    assert "nothing to do" in await refusal(table, exported)

    for name in names:
        await table.tap(
            table.ann, await table.do(table.ann, "character delete", character=name), "Delete"
        )
    await bring_in(table, exported)
    assert await export(table) == exported
    assert table.query("SELECT name, wounds, strain FROM characters ORDER BY name") == before


@pytest.mark.parametrize(
    "saved",
    [
        PARTY.encode("utf-8-sig"),
        PARTY.encode("cp1252"),
        PARTY.replace("\n", "\r").encode(),
        PARTY.replace(",", "\t").replace("\t silk", ", silk").encode("utf-16"),
        PARTY.replace(",", ";").replace('"Rope; silk"', "Rope, silk").encode(),
        PARTY.replace("name,athleticism", '"Name ", ATHLETICISM')
        .replace(",1,", ", 1.0 ,")
        .encode(),
        f"Our party; by name\n\n,,,\n{PARTY}\n,,,,,\n".encode(),
        f"sep=,\n{PARTY}".encode(),
        PARTY.replace(",1,", ",1.00E+00,").replace(",2\n", ",2.000000e0\n").encode(),
    ],
)
async def test_a_file_reads_the_same_however_it_was_saved(table, saved):
    await bring_in(table, saved)
    assert (await export(table)).decode("utf-8-sig").splitlines()[1:] == [
        f"René,{table.gm.mention},3,1,2,,,,0,,,,,",
        f'Zoë,{table.gm.mention},1,2,3,,"Rope, silk",,2,,,,,',
    ]


@pytest.mark.parametrize("names", [["€"], ["Яна", "Müller"], ["🐉🔥", "¿¡"]])
async def test_a_short_utf8_file_is_never_taken_for_another_encoding(table, names):
    await bring_in(table, HEADER + "".join(f"\r\n{name},1,2,3" for name in names))
    assert [await table.strain(name) for name in names] == [0] * len(names)


async def test_every_problem_is_named_by_row_and_column_and_nothing_is_imported(table):
    said = await refusal(
        table,
        f"Title\n{HEADER},player,strain\nGood,1,2,3\n\n,1,2,3\nA,1,1,3\nB,1,2,x\n"
        "C,1,2,3,1.45607E+18\nD,1,2,3,,-1\ngood,1,2,3\nE,1,2,3,,,extra",
    )
    places = [line[2:].split(":")[0] for line in said.splitlines()[1:]]
    assert places == [
        "Row 5, name",
        "Row 6, athleticism, composure, reasoning",
        "Row 7, reasoning",
        "Row 8, player",
        "Row 9, strain",
        "Row 11, column 7",
        "Row 10, name",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no header row"),
        (HEADER, "no characters"),
        ("name,athleticism,composure\nA,1,2", "Row 1, reasoning: This column is missing"),
        (f'{HEADER}\nA,1,2,3\n"B,1,2,3\nC,1,2,3', "Row 3 has a quotation mark"),
        (b"PK\x03\x04" + bytes(range(256)) * 8, "CSV"),
        (f"{HEADER}\nJürgen,1,2,3".encode("cp850"), "CSV UTF-8"),
        (f"{HEADER},strain\nA,1,2,3,1.200", "without separators"),
        (HEADER + "\nA,1,2,3" * 2001, "2,000 rows"),
        (HEADER + "".join(f"\nA{n},1,2,3" for n in range(51)), "Row 52, player"),
    ],
    ids=lambda value: repr(value)[:30],
)
async def test_a_file_that_cannot_be_used_gets_its_cause(table, data, cause):
    assert cause in await refusal(table, data)


async def test_a_file_over_the_limit_is_refused_unread(table, monkeypatch):
    monkeypatch.delattr("discord.Attachment.read")
    assert "1 MB" in await refusal(table, b"x" * (2**20 + 1))


async def test_the_largest_import_lists_its_changes_in_a_file(table):
    rows = "".join(f"\nGuard {n},1,2,3,<@{n // 50 + 1}>,1" for n in range(2000))
    done = await bring_in(table, f"{HEADER},player,strain{rows}")
    assert "created 2000 characters" in done.content
    assert table.file(done).decode().count("🆕 ") == 2000
    assert await table.strain("Guard 1999") == 1


async def test_unknown_columns_are_pointed_out(table):
    assert "expertese" in (await offer(table, f"{HEADER},expertese\nA,1,2,3,Maps")).content


async def test_a_player_moves_only_their_own_sheets(table):
    await table.create(table.ann, "Mara")
    await bring_in(table, f"{HEADER}\nBo,1,2,3", table.bob)
    said = await refusal(
        table, f"{HEADER},player\nmara,1,2,3\nCy,1,2,3,{table.cat.mention}", table.bob
    )
    assert "Row 2, name" in said
    assert "Row 3, player" in said
    assert (b"Mara" in await export(table, table.bob), b"Mara" in await export(table)) == (
        False,
        True,
    )


async def test_a_forgotten_player_is_taken_out_of_a_preview_and_the_rest_imports(table):
    ann, bob = table.ann, table.bob
    await table.create(ann, "Handed", item="Secretrope")
    rows = f"Secretname,1,2,3,{ann.mention}\nHanded,1,2,3,{bob.mention}\nBo,1,2,3,{bob.mention}"
    preview = await offer(table, f"{HEADER},player\n{rows}")
    await table.tap(ann, await table.do(ann, "game forget"), "Forget me")
    assert not [line for line in table.dump() if "Secret" in line or str(ann.id) in line]

    await table.tap(table.gm, preview, "Import")
    assert table.query("SELECT name FROM characters") == [("Bo",)]


async def test_a_dash_means_none_as_it_does_in_a_command(table):
    await table.create(table.ann, "Mara", expertise="Maps", item="Rope")
    await bring_in(
        table, f"{HEADER},player,expertise,item,second_item,strain,wounds\nMara,1,2,3,-,-,-,-,-,-"
    )
    _, row = (await export(table)).decode().splitlines()
    assert row == f"Mara,{table.ann.mention},1,2,3,,,,0,,,,,"


async def test_no_filled_cell_is_ignored_in_silence(table):
    said = await refusal(table, f"{HEADER},item,\nOdile,1,2,3,Rope,Lantern")
    assert "Row 2, column 6: There is no heading" in said
    preview = await offer(table, f"Ann,1,2,3\n\nOur party\n{HEADER}\nOdile,1,2,3")
    assert "ignoring 2 rows above the header" in preview.content

    await table.tap(table.gm, preview, "Import")
    said = await refusal(table, f"{HEADER},expertese,itme\nOdile,1,2,3,Maps,Rope")
    assert "don't know: expertese, itme" in said


async def test_a_bot_is_given_no_character(table):
    said = await refusal(table, f"{HEADER},player\nA,1,2,3,\nB,1,2,3,{table.bot.mention}")
    assert "Row 3, player: This is a bot" in said


async def test_a_player_who_is_not_in_the_server_is_pointed_out_and_still_imported(table):
    members = [table.join(f"player{at}") for at in range(120)]
    rows = "".join(f"\nP{each.id},1,2,3,{each.mention}" for each in members)
    preview = await offer(table, f"{HEADER},player{rows}\nGone,1,2,3,<@77>")
    assert "Not in this server: <@77>." in preview.content
    await table.tap(table.gm, preview, "Import")
    assert await table.strain("Gone") == 0


async def test_a_preview_says_when_discord_did_not_name_the_players(table, monkeypatch):
    async def silent(*_, **__):
        raise TimeoutError

    monkeypatch.setattr("discord.Guild.query_members", silent)
    preview = await offer(table, f"{HEADER},player\nA,1,2,3,{table.ann.mention}")
    assert "couldn't check" in preview.content
    assert "Not in this server" not in preview.content


async def test_a_preview_made_by_the_first_release_still_imports(table):
    sheet = {"name": "Zoë", "player_id": table.ann.id, "best": "composure", "worst": "reasoning"}
    sheet |= {"expertise": "", "item": "Rope", "second_item": "", "strain": 2, "wounds": ["Cut"]}
    shown = json.dumps([{"by_id": table.gm.id, "before": None, "after": sheet}])
    draft = json.dumps({"rows": [{"number": 2, "lines": sheet}], "shown": shown})
    preview = await offer(table, PARTY)
    table.database = table.database.with_name("old.db")
    with closing(sqlite3.connect(table.database, isolation_level=None)) as old:
        old.executescript(f"{schema.migrations()[0]}; PRAGMA user_version = 1")
        old.execute("INSERT INTO drafts VALUES (7, ?, ?)", (table.gm.id, draft))
    await table.restart()
    await table.stale(table.gm, preview, Route.IMPORT.id(7))
    assert await table.strain("Zoë") == 2


async def test_an_import_overwrites_no_change_made_since_its_preview(table):
    await table.create(table.ann, "Zoë")
    await table.do(table.ann, "wid wound add", text="Cut")
    preview = await offer(table, PARTY)
    await table.do(table.ann, "wid wound add", text="Burn")
    assert "changed since" in await table.refused(table.gm.click(preview, label="Import"))

    await table.do(table.ann, "wid wound remove", wound="Burn")
    await table.tap(table.gm, preview, "Import")
    assert await table.strain("Zoë") == 2
