"""Players learn neither a hidden counter's ratings nor their chance against it, anywhere."""

import csv
import io
import re
import sqlite3
from contextlib import closing

import pytest

from tests.support import games
from tests.support.fights import attack, defend, details_of, pad_of, start_fight
from tests.support.posts import seal
from tests.support.rounds import (
    CRITICAL,
    MISS,
    WON,
    add,
    apply,
    arm_party,
    fight,
    roll,
    summary,
    throw,
)
from tests.support.table import labels, text

SECRET = re.compile(r"[Rr]ating \d|\d%|expected")


@pytest.fixture
async def table(table):
    await arm_party(table)
    await add(table, "Wight", 6, hidden=True, rating=2, attack_rating=4)
    return table


async def logged(table, who, column="rating"):
    return cells(table, await table.do(who, "game log", file=True), column)


def cells(table, message, column):
    file = table.file(message).decode("utf-8-sig") if message.attachments else ""
    return [row[column] for row in csv.DictReader(io.StringIO(file))]


async def assert_secret(table, *private):
    """Of all that is in the channel, in Ann's DMs, in her private answers and in her log."""
    asked = [await table.do(table.ann, command) for command in ("game log", "game stats")]
    for each in (*table.messages(), *table.dms(table.ann), *asked, *private):
        assert not SECRET.search(f"{text(each)} {labels(each)}"), text(each)
        assert not each.attachments, text(each)
    assert set(await logged(table, table.ann)) <= {""}


async def one_round(table, *, quiet=True):
    card = await start_fight(table, table.ann, enemies=["Wight"], quiet=quiet)
    pad = await attack(table, table.ann, card, MISS)
    await assert_secret(table, pad)
    await defend(table, table.ann, pad, MISS)
    return card


@pytest.mark.parametrize("quiet", [True, False])
async def test_a_fight_shows_its_ratings_only_to_a_gm(table, quiet):
    card = await one_round(table, quiet=quiet)

    own = await table.tap(table.ann, card, "Details")
    await assert_secret(table, own)
    assert "threw 5 and Wight threw 10. Distance 6." in text(own)
    gms = text(await table.tap(table.gm, card, "Details"))
    assert re.findall(r"at rating (\d)", gms) == await logged(table, table.gm) == ["2", "4"]


async def test_only_a_gms_details_have_the_picture(table):
    card = await start_fight(table, table.ann, table.bob, enemies=["Wight"])
    await attack(table, table.ann, pad_of(table, table.ann), MISS)
    await assert_secret(table, await details_of(table, table.bob, card, "Mara (ann)"))
    assert (await details_of(table, table.gm, card, "Mara (ann)")).attachments


async def test_a_visible_enemy_in_the_same_fight_keeps_its_rating(table):
    await add(table, "Rat", 9, rating=5)
    card = await start_fight(table, table.ann, table.bob, enemies=["Wight", "Rat"])
    await attack(table, table.ann, card, MISS, "Rat")
    await attack(table, table.bob, card, MISS, "Wight")
    assert await logged(table, table.ann) == ["5", ""]


@pytest.mark.parametrize("fate", [{"hidden": False}, None])
async def test_the_secret_outlasts_the_hiding_and_the_counter(table, fate):
    card = await start_fight(table, table.ann, table.bob, enemies=["Wight"])
    await attack(table, table.ann, card, MISS)
    await table.tap(table.gm, card, "Cancel")
    command = "counter change" if fate else "counter remove"
    await table.do(table.gm, command, name="Wight", **fate or {})
    assert not SECRET.search(text(await table.tap(table.ann, card, "Details")))
    assert await logged(table, table.ann) == [""]


@pytest.mark.parametrize("removed", [False, True])
async def test_exchanges_stored_by_an_earlier_release_are_secret_too(table, removed):
    card = await one_round(table)
    if removed:
        await table.do(table.gm, "counter remove", name="Wight")
    with closing(sqlite3.connect(table.database)) as db, db:
        db.execute("UPDATE exchanges SET hidden = 0")
    await assert_secret(table, await table.tap(table.ann, card, "Details"))


@pytest.mark.parametrize("defends", [False, True])
@pytest.mark.parametrize("kind", ["call", "challenge", "sealed throw"])
async def test_no_other_throw_at_it_shows_a_rating_or_a_chance(table, kind, defends):
    if kind == "call":
        card = await fight(table, table.ann, npc="Wight", defend=defends)
    elif kind == "challenge":
        sides = (table.bot, table.ann) if defends else (table.ann, table.bot)
        card = await table.challenge(*sides, rating=3, npc="Wight")
    else:
        await fight(table, table.bob, npc="Wight")  # so that players know its name
        card = await seal(table, table.ann, npc="Wight", defend=defends)
    await assert_secret(table)

    table.dice.next(CRITICAL)
    await table.tap(*((table.gm, card, "3") if kind == "sealed throw" else (table.ann, card, "5")))
    await table.do(table.gm, "counter remove", name="Wight")

    await assert_secret(table)
    assert await logged(table, table.gm) == ["3"]


@pytest.mark.parametrize("kind", ["call", "challenge"])
@pytest.mark.parametrize("has_points", [True, False])
async def test_nothing_says_whether_it_has_damage(table, kind, has_points):
    who, seen = table.ann if has_points else table.join("eve"), []
    for damage in (0, 7):
        if damage:
            await table.do(table.gm, "counter change", name="Wight", damage=damage)
        if kind == "call":
            card = await fight(table, who, npc="Wight", defend=True)
        else:
            card = await table.challenge(table.bot, who, npc="Wight")
        seen.append(re.sub(r"#\d+", "", text(card)))
        await throw(table, who, card, MISS)
    assert seen[0] == seen[1]
    assert await logged(table, who, "damage") == ["0", "0"]


async def test_only_a_gms_private_statistics_count_it(table):
    await one_round(table)
    private, public = [
        text(await table.do(table.gm, "game stats", character="Mara", public=each))
        for each in (False, True)
    ]
    assert "1 of 2, expected 0.6" in private
    assert not SECRET.search(public)


async def test_the_gm_who_ends_a_game_gets_its_ratings(table):
    await games.start(table, table.gm, "Keep")
    await add(table, "Shade", 6, hidden=True)
    eve = table.join("eve")
    await throw(table, eve, await fight(table, eve, npc="Shade"), MISS)
    ended = await table.gm.click(await table.do(table.gm, "game end"), label="End game")
    (log,) = (it for it in ended.followups if "Its log has" in it.content)
    assert cells(table, log, "rating") == ["3"]


async def test_a_correction_does_not_show_what_a_danger_had_in_hiding(table):
    eve = table.join("eve")
    await table.create(eve, "Evie")
    await add(table, "Flood", 7919, hidden=True)
    await roll(table, eve, await table.call(eve, danger="Flood"), WON)
    over = summary(table)
    await apply(table, over)
    await table.do(table.gm, "counter change", name="Flood", total=12, set=12, hidden=False)
    await table.do(table.gm, "wid amend", number=2, expertise=True)
    await apply(table, over)
    assert not table.saying("791")
