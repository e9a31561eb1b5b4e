"""/game stats."""

import sqlite3
from contextlib import closing

import discord
import pytest

from tests.support.games import FUMBLES, HITS, channel, own_game
from tests.support.table import labels, number_of, text


async def stats(table, who=None, **options):
    shown = await table.do(who or table.ann, "game stats", **options)
    assert shown.ephemeral != options.get("public", False)
    return text(shown)


async def duel(table, attack, defence, **options):
    """Ann attacks Bob, at rating 4 by default."""
    card = await table.challenge(**options)
    await table.tap(table.ann, card, str(attack))
    await table.tap(table.bob, card, str(defence))
    return card


async def test_with_no_results_it_says_so(table):
    await table.create(table.ann, "*Marah*")
    assert f"{table.ann.mention} has no results in this game" in await stats(table)
    assert r"\*Marah\*" in (await table.do(table.bob, "game stats", character="*marah*")).content
    assert "No character" in await table.refuse(table.ann, "game stats", character="Nobody")


async def test_each_test_is_set_beside_the_odds_of_its_own_terms(table):
    await table.create(table.ann, "Marah", item="Rope")
    await table.create(table.bob, "Bo")
    await table.roll(table.ann, 2, 2, 3, 5)
    await table.roll(table.ann, 1, 2, 3, 4, attribute="composure", harmless=True)
    await table.roll(table.ann, 2, 3, 3, 4, attribute="reasoning", item="Rope")
    await table.do(table.bob, "wid assist", player=table.ann)
    await table.roll(table.ann, 1, 2, 4, 4, 6)
    # 65/81 twice, 15/16 and 31/32. Then 1.6481, nothing, 0.2153 and 1.4062.
    assert (await stats(table)).splitlines() == [
        f"🎲 The luck of {table.ann.mention} in this game",
        "Ordinary luck. Nothing here suggests that the dice are unfair.",
        "Tests passed: 3 of 4, expected 3.5",
        "Strain from fumbles: 3, expected 3.3",
        "Faces rolled, expected 2.8 each:",
        "`1`×2 · `2`×5 · `3`×4 · `4`×4 · `5`×1 · `6`×1",
    ]
    assert "no results" in await stats(table, table.bob)
    assert "3 of 4" in await stats(table, table.bob, character="Marah")


async def test_gear_picked_after_the_roll_is_shown_apart(table):
    await table.create(table.ann, "Marah", item="Rope")
    rolled = await table.roll(table.ann, 1, 1, 3, 4)
    await table.tap(table.ann, rolled, next(each for each in labels(rolled) if "Rope" in each))
    said = await stats(table)
    assert "Tests passed: 0 of 1, expected 0.8" in said
    assert "With it: 1 passed, 3 strain." in said
    await table.tap(table.ann, rolled, next(each for each in labels(rolled) if "Fail" in each))
    assert "With it: 0 passed, 2 strain." in await stats(table)


async def test_an_amended_test_counts_on_its_new_terms_and_a_voided_one_not_at_all(table):
    await table.create(table.ann, "Marah")
    number = number_of(await table.roll(table.ann, 4, 4, 4, 5, hits_needed=2))
    await table.do(table.gm, "wid amend", number=number, hits_needed=1)
    said = await stats(table)
    assert "Tests passed: 1 of 1, expected 0.8" in said
    assert "A GM amended 1 test," in said
    await table.do(table.gm, "game void", number=number)
    assert "no results" in await stats(table)


async def test_cursed_dice_are_called_unusual_across_the_pieces_of_a_reading(table, monkeypatch):
    monkeypatch.setattr("bot.db.sql._BATCH_SIZE", 2)
    await table.create(table.ann, "Marah")
    for _ in range(5):
        await table.roll(table.ann, *FUMBLES)
    said = await stats(table)
    assert "❗ Unusually bad luck." in said
    assert "❗Tests passed: 0 of 5, expected 4.0" in said
    assert "❗`1`×20 · `2`×0" in said


@pytest.mark.parametrize(
    ("dice", "verdict"),
    [
        (HITS, "Unusually good luck."),
        ((1, 1, 1, 5), "Unusual luck, both good and bad."),
        ((4, 4, 4, 4), "Unusual luck, both good and bad."),
    ],
)
async def test_unusual_luck_is_called_good_or_bad(table, dice, verdict):
    await table.create(table.ann, "Marah")
    for _ in range(5):
        await table.roll(table.ann, *dice)
    assert f"❗ {verdict} Fair dice" in await stats(table)


async def test_exchanges_count_for_each_side_once_revealed_and_until_voided(table):
    await duel(table, 7, 7)
    await duel(table, 7, 2, rating=1)
    voided = await duel(table, 3, 3)
    await table.do(table.gm, "game void", number=number_of(voided))
    await table.tap(table.ann, await table.challenge(), "9")
    said = await stats(table)
    assert "Exchanges won: 1 of 2, expected 0.8" in said
    assert said.endswith("shown only to you:\n`7`×2")
    assert "Exchanges won: 1 of 2, expected 1.2" in await stats(table, table.bob)


async def test_outguessing_someone_is_not_luck(table):
    for _ in range(3):
        await duel(table, 7, 7, rating=1)
    said = await stats(table)
    assert "no luck to judge" in said
    assert "Both sides chose in 3 exchanges" in said
    for _ in range(3):
        table.dice.next(7)
        await table.tap(table.ann, await table.challenge(defender=table.bot, rating=1), "7")
    assert "❗Exchanges won: 6 of 6, expected 0.6" in await stats(table)


async def test_favourite_throws_are_shown_to_their_thrower_alone(table):
    await table.create(table.ann, "Marah")
    await duel(table, 7, 2)
    assert "`7`×1" in await stats(table, character="Marah")
    for who, public in ((table.ann, True), (table.bob, False), (table.gm, False)):
        said = await stats(table, who, character="Marah", public=public)
        assert "0 of 1" in said
        assert "×" not in said
    assert "×" not in await stats(table, public=True)
    assert table.pinged(table.last()) == set()
    await table.do(table.gm, "character edit", character="Marah", player=table.cat)
    assert "×" not in await stats(table, table.cat, character="Marah")


async def test_throws_that_the_bot_made_are_nobodys_favourites(table):
    await table.tap(table.gm, await table.challenge(), "Resolve now")
    await duel(table, 7, 2)
    with closing(sqlite3.connect(table.database)) as db, db:
        db.execute("UPDATE exchanges SET attacker_at_random = 1 WHERE attacker_throw = 7")
    said = await stats(table)
    assert " of 2, expected 1.4" in said
    assert "favourite" not in said
    assert "Both sides chose" not in said


async def test_only_this_games_results_that_the_readers_may_see_are_counted(table):
    await table.create(table.ann, "Marah")
    hidden, secret = channel(table, hidden_from=table.bob), table.thread(private=True)
    table.env.backend.add_thread_member(secret.id, table.ann.id)
    for where in (table.channel, hidden, secret):
        await table.roll(table.ann, *HITS, where=where)
        card = await table.challenge(table.ann, table.bot, where=where)
        await table.tap(table.ann, card, "7")
    for count, who, options in (
        (2, table.ann, {}),
        (3, table.ann, {"where": secret}),
        (1, table.ann, {"public": True}),
        (1, table.bob, {}),
    ):
        said = await stats(table, who, character="Marah", **options)
        assert said.count(f" of {count}, expected") == 2
    assert "no results" in await stats(table, where=await own_game(table, table.ann, "Other"))


async def test_someone_who_may_not_read_the_past_is_refused(table):
    overwrites = {table.ann: discord.PermissionOverwrite(read_message_history=False)}
    where = table.guild.create_text_channel("lobby", overwrites=overwrites)
    assert "Read Message History" in await table.refuse(table.ann, "game stats", where=where)
