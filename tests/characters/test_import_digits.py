"""Sheet files of characters who have points, or no ranks."""

import pytest

from tests.support.sheet_files import HEADER, bring_in, export, offer, refusal
from tests.support.table import labels, text


async def sheet(table, name):
    return text(await table.do(table.gm, "character show", character=name))


async def test_a_character_without_ranks_is_exported_without_them(table):
    await table.arm(table.ann, "Brick")
    exported = await export(table)
    assert f"Brick,{table.ann.mention},,,," in exported.decode()
    assert "nothing to do" in await refusal(table, exported)


async def test_a_character_without_ranks_comes_back_from_their_file_without_them(table):
    await table.arm(table.ann, "Brick")
    question = await table.do(table.ann, "character delete", character="Brick")
    copy = table.file(await table.tap(table.ann, question, "Delete"))
    assert copy == table.file(table.last())
    assert "• no ranks" in text(await bring_in(table, copy, table.ann))
    assert "No ranks" in await sheet(table, "Brick")


async def test_a_file_without_rank_columns_leaves_ranks_as_they_are(table):
    await table.create(table.ann, "Mara")
    await bring_in(table, "name,item\nMara,Rope\nBrick,Club")
    assert "Reasoning: rank 1" in await sheet(table, "Mara")
    assert "No ranks" in await sheet(table, "Brick")


async def test_a_file_gives_ranks_and_takes_them_away_in_plain_sight(table):
    await table.create(table.ann, "Mara")
    await table.arm(table.bob, "Brick")
    preview = await offer(table, f"{HEADER}\nMara,,-,\nBrick,1,2,3")
    assert "Reasoning: rank 1 → none" in text(preview)
    assert "Reasoning: none → rank 3" in text(preview)
    await table.tap(table.gm, preview, "Import")
    assert "no ranks" in await table.refuse(table.ann, "wid test", attribute="composure")
    await table.roll(table.bob, 2, 2, 3, 5)


@pytest.mark.parametrize("ranks", ["1,2,", ",,3", "1,-,3", "1"])
async def test_ranks_are_all_three_or_none(table, ranks):
    said = await refusal(table, f"{HEADER}\nMara,{ranks}")
    assert "Row 2, athleticism, composure, reasoning: Give all three ranks, or none" in said


async def wounded_brick(table):
    await table.arm(table.ann, "Brick", points=10, damage=3)
    await table.do(table.ann, "digits points", remove=3)


async def test_points_and_damage_go_out_and_come_back(table):
    await wounded_brick(table)
    await table.arm(table.bob, "Fallen", points=4)
    await table.do(table.bob, "digits points", set=0)
    await table.create(table.cat, "Mara")
    exported = await export(table)
    assert [line.split(",")[-4:-1] for line in exported.decode().splitlines()] == [
        ["points", "total_points", "damage"],
        ["7", "10", "3"],
        ["0", "4", ""],
        ["", "", ""],
    ]
    assert "nothing to do" in await refusal(table, exported)

    for name in ("Brick", "Fallen", "Mara"):
        question = await table.do(table.gm, "character delete", character=name)
        await table.tap(table.gm, question, "Delete")
    preview = await offer(table, exported)
    assert "• no ranks, points 7/10, damage 3\n" in text(preview)
    await table.tap(table.gm, preview, "Import")
    assert "• no ranks, points 7/10, damage 3\n" in text(table.last())
    assert await export(table) == exported


async def test_a_file_of_the_first_release_leaves_points_and_damage_as_they_are(table):
    await table.create(table.ann, "Brick")
    await wounded_brick(table)
    old = (
        "\ufeffname,player,athleticism,composure,reasoning,expertise,item,second_item,strain,wounds"
        f"\r\nBrick,{table.ann.mention},3,2,1,,,,0,\r\n"
    )
    assert "nothing to do" in await refusal(table, old)
    done = await bring_in(table, old.replace(",0,", ",2,"))
    assert done.embeds[0].description.splitlines()[1:] == ["• Strain: 0 → 2"]
    assert "Points: 7/10" in await sheet(table, "Brick")


@pytest.mark.parametrize(
    ("file", "change"),
    [
        ("name,points\nBrick,2", "Points: 7/10 → 2/10"),
        ("name,points\nBrick,0", "Points: 7/10 → 0/10"),
        ("name,points\nBrick,12/15", "Points: 7/10 → 12/15"),
        ("Name;Points;Total points\nBrick;8 / 9;9.00", "Points: 7/10 → 8/9"),
        ("name,points,total_points\nBrick,8/9,", "Points: 7/10 → 8/9"),
        ("name,points,total_points\nBrick,8,", "Points: 7/10 → 8/10"),
        ("name,points,total_points\nBrick,,20", "Points: 7/10 → 7/20"),
        ("name,total_points\nBrick,5", "Points: 7/10 → 5/5"),
        ("name,points,total_points\nBrick,,-", "Points: 7/10 → none"),
        ("name,points,damage\nBrick,,4", "Damage: 3 → 4"),
        ("name,damage\nBrick,", "Damage: 3 → none"),
        ("name,points\nNew,12", "no ranks, points 12/12"),
        ("name,total_points\nNew,12", "no ranks, points 12/12"),
    ],
)
async def test_points_are_read_as_people_write_them(table, file, change):
    await wounded_brick(table)
    done = await bring_in(table, file)
    assert done.embeds[0].description.splitlines()[1:] == [f"• {change}"]
    assert "nothing to do" in await refusal(table, file)


@pytest.mark.parametrize(
    ("cells", "problem"),
    [
        ("11,,", "points: 11 is more than the total of 10"),
        ("5,4,", "points: 5 is more than the total of 4"),
        ("5,0,", "points: 5 is more than the total of 0"),
        ("10/7,,", "points: 10 is more than the total of 7"),
        ("7/10,12,", "points: This gives a total of 10, but total_points is 12"),
        ("7-Oct,,", "points: Write points as 7 or 7/10"),
        ("7/10/2026,,", "points: Write points as 7 or 7/10"),
        ("-1,,", "points: Write points as 7 or 7/10"),
        ("7/,,", "points: Write points as 7 or 7/10"),
        ("7/10000,,", "points: Write points as 7 or 7/10, from 0 to 9999"),
        (",10000,", "total_points: A total is a whole number from 0 to 9999"),
        (",1.5,", "total_points: A total is a whole number"),
        (",,1d6", "damage: Damage is a whole number from 0 to 999, in digits only, not “1d6”"),
        (",,1000", "damage: Damage is a whole number from 0 to 999"),
    ],
)
async def test_points_that_cannot_be_are_named_by_row_and_column(table, cells, problem):
    await wounded_brick(table)
    said = await refusal(table, f"name,points,total_points,damage\nBrick,{cells}")
    assert f"Row 2, {problem}" in said.replace("\\", "")
    assert "1 problem" in said


async def test_an_import_does_not_undo_a_blow_taken_since_its_preview(table):
    await wounded_brick(table)
    preview = await offer(table, "name,damage\nBrick,5")
    await table.do(table.ann, "digits points", remove=1)
    assert "changed since" in await table.refused(table.gm.click(preview, label="Import"))


@pytest.mark.parametrize("header", [HEADER, "name,points,total_points,damage"])
async def test_a_note_under_the_rows_does_not_become_a_character(table, header):
    said = await refusal(table, f"{header}\nBrick,1,2,3\nAs of Tuesday")
    assert "Row 3, name: There is nothing else in this row" in said


async def test_a_call_still_ends_when_an_import_takes_the_ranks_of_someone_it_awaits(table):
    await table.create(table.ann, "Mara")
    card = await table.do(table.gm, "wid call", attribute="composure", player=table.ann)
    await bring_in(table, f"{HEADER}\nMara,,,")
    assert "Set your ranks" in (await table.ann.click(card, label="Roll")).modal["title"]
    await table.tap(table.gm, card, "Resolve now")
    assert "Roll" not in labels(card)
    assert table.dice.rolled == []
