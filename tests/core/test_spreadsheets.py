"""Files that have been through a spreadsheet, and files that are written for one."""

import csv
import io

import pytest

from tests.support import games
from tests.support.table import labels, text

PARTY = (
    'name,points,wounds,item\nBrick,7,,Rope\nZoë,9,"Cut\nBurn, deep","The ""Axe"""\nAl,3,,a; b\n'
)
SHEETS = [
    ("Al", 3, "[]", "a; b"),
    ("Brick", 7, "[]", "Rope"),
    ("Zoë", 9, '["Cut", "Burn, deep"]', 'The "Axe"'),
]


def upload(data):
    return "party.csv", data.encode() if isinstance(data, str) else data


async def bring_in(table, data):
    preview = await table.do(table.gm, "character import", file=upload(data))
    await table.tap(table.gm, preview, "Import")
    return table.last()


async def refusal(table, data):
    return await table.refuse(table.gm, "character import", file=upload(data))


def saved(rows, separator, quoting=csv.QUOTE_MINIMAL):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    return file.getvalue()


LINES = [[line] for line in PARTY.splitlines()]
SEMICOLONS = saved(csv.reader(io.StringIO(PARTY)), ";")


@pytest.mark.parametrize(
    "file",
    [
        pytest.param(saved(LINES, ","), id="lines in quotes"),
        pytest.param(saved(LINES, "\t"), id="only lines with quotation marks in quotes"),
        pytest.param(saved([["Our party"], [], *LINES], ";", csv.QUOTE_ALL), id="under a title"),
        pytest.param(saved([[*line, "", ""] for line in LINES], ","), id="beside empty columns"),
        pytest.param(
            saved([[line] for line in SEMICOLONS.split("\r\n")], ";"), id="semicolons in quotes"
        ),
        pytest.param(
            saved([[*line.split(";"), ""][:2] for [line] in LINES], ";"), id="a cell spilled over"
        ),
        pytest.param(PARTY.replace("\n", ";\n"), id="a stray semicolon"),
        pytest.param(SEMICOLONS.replace("\r\n", ",,\r\n"), id="stray commas"),
    ],
)
async def test_lines_that_were_held_in_one_column_are_read(table, file):
    await bring_in(table, file)
    assert table.query("SELECT name, points, wounds, item FROM characters ORDER BY name") == SHEETS


async def test_a_lone_cell_with_a_comma_is_not_taken_for_a_whole_line(table):
    assert "nothing else in this row" in await refusal(table, 'name,item\nAl,Rope\n"Smith, Jo"')


async def test_a_cell_keeps_the_semicolon_that_it_ends_with(table):
    await bring_in(table, "name,item\nAl,Rope;\nBo,Axe")
    assert table.query("SELECT item FROM characters ORDER BY name") == [("Rope;",), ("Axe",)]


@pytest.mark.parametrize(
    "number", ["1 200", "1\xa0200", "1\u202f200,00", "1'200", "1,200.00", "1.200,00"]
)
async def test_thousands_with_one_meaning_are_read(table, number):
    done = await bring_in(table, f"name;points;total_points\nBrick;{number}/{number};{number}")
    assert "points 1200/1200" in text(done)


@pytest.mark.parametrize("number", ["1,200", "1.200", "1 20", "1 2000", "0 200", "1 200,5"])
async def test_a_doubtful_number_is_refused(table, number):
    assert "Row 2, points" in await refusal(table, f"name;points\nBrick;{number}")


@pytest.mark.parametrize("label", ["Total", "TOTALS:", "Grand total", "Summe"])
async def test_a_row_of_totals_is_not_taken_for_a_character(table, label):
    said = await refusal(table, f"name,points\nAl,7\nBo,3\n{label},10")
    assert "Row 4, name: This looks like a row of totals" in said
    done = await bring_in(table, f"name,points,player\n{label},10,{table.ann.mention}")
    assert "created 1 character" in done.content


async def test_a_wound_called_dash_survives_its_export(table):
    await table.create(table.ann, "Mara")
    await table.do(table.ann, "wid wound add", text="-")
    exported = table.file(await table.do(table.gm, "character export"))
    assert "nothing to do" in await refusal(table, exported)


async def test_wounds_in_another_order_are_no_change(table):
    await bring_in(table, 'name,wounds\nMara,"Cut\nBurn"')
    assert "nothing to do" in await refusal(table, 'name,wounds\nMara,"Burn\nCut"')


@pytest.mark.parametrize(
    ("language", "separator"), [("en", ","), ("de", ";"), ("es", ";"), ("fr", ";"), ("pt-BR", ";")]
)
async def test_files_have_the_separator_that_the_games_language_expects(table, language, separator):
    await table.create(table.ann, "Mara", item="Rope, silk; red")
    await table.roll(table.ann, 2, 2, 3, 5)
    if language != "en":
        await table.do(table.gm, "game settings", language=language)
    sheets = table.file(await table.do(table.gm, "character export"))
    log = table.file(await table.do(table.gm, "game log", file=True))
    for data, column in ((sheets, "name"), (log, "character")):
        [row] = csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=separator)
        assert row[column] == "Mara"

    if language != "en":
        await table.do(table.gm, "game settings", language="en")
    assert "nothing to do" in await refusal(table, sheets)


async def test_the_files_of_an_ended_game_have_its_languages_separator(table):
    await games.start(table, table.gm, "The Deep")
    await table.create(table.ann, "Mara")
    await table.roll(table.ann, 2, 2, 3, 5)
    await table.do(table.gm, "game settings", language="de")
    question = await table.do(table.gm, "game end")
    await table.tap(table.gm, question, labels(question)[0])
    backend = table.env.backend
    files = [
        file for each in backend.messages[table.channel.id].values() for file in each.attachments
    ]
    starts = {file["filename"]: backend.cdn.get(file["url"])[3:10] for file in files}
    assert (starts["characters.csv"], starts["log.csv"]) == (b"name;pl", b"number;")
