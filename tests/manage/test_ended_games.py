"""A game that has ended stays as it was handed over."""

import pytest

from tests.support import games
from tests.support.lives import full_party, ids, is_dead, not_final, points_of
from tests.support.rounds import CLOSE, HIT, MISS, ROPE, WON, fight, roll, summary, throw
from tests.support.table import DAY, id_of, labels, number_of, text


@pytest.fixture
async def table(table):
    await games.start(table, table.gm, "The Deep")
    await full_party(table)
    return table


async def end(table):
    """Returns the names and contents of the files that are handed over."""
    answer = await games.end(table, table.gm)
    stored = table.env.backend.messages[table.channel.id].values()
    files = (file for each in stored if each.id >= answer.id for file in each.attachments)
    return {
        each["filename"]: table.env.backend.cdn.get(each["url"]).decode()
        for each in files
        if each["filename"].endswith(".csv")
    }


@pytest.mark.parametrize("summed_up", [False, True])
async def test_gear_cannot_turn_a_failure_once_the_log_is_handed_over(table, summed_up):
    card, result = await not_final(table, table.ann)
    if summed_up:
        await table.tap(table.gm, card, "Resolve now")
    buttons = ids(result)
    await end(table)
    assert labels(result) == []
    assert "not final" not in f"{text(result)} {text(card)}".lower()
    assert [await is_dead(table, table.ann, result, each) for each in buttons] == [True, True]
    assert "Failure" in result.content


async def test_the_gear_of_a_test_outside_any_call_ends_too(table):
    result = await table.roll(table.ann, *CLOSE)
    rope = id_of(result, ROPE)
    await end(table)
    assert labels(result) == []
    assert await is_dead(table, table.ann, result, rope)


async def test_again_settle_and_swap_sides_go(table):
    card, _ = await not_final(table, table.ann)
    await table.tap(table.gm, card, "Resolve now")
    rolled = summary(table)
    await throw(table, table.bob, await fight(table, table.bob), MISS)
    thrown = summary(table)
    reveal = await throw(table, table.cat, await table.challenge(table.cat, table.bot), MISS)
    assert {"Again", "Settle", "Swap sides"} <= {*labels(rolled), *labels(reveal)}
    buttons = [
        (each, id_of(each, label))
        for each in (rolled, thrown, reveal)
        for label in {"Again", "Settle", "Swap sides"}.intersection(labels(each))
    ]
    await end(table)
    assert [labels(each) for each in (rolled, thrown, reveal)] == [[], [], []]
    for message, button in buttons:
        assert await is_dead(table, table.gm, message, button), button


async def test_no_clock_of_an_ended_game_runs(table):
    await table.call(table.bob, deadline="1d")
    await not_final(table, table.ann)
    await table.do(table.cat, "wid assist", player=table.dan)
    await table.do(table.dan, "game away", duration="2d")
    await end(table)
    shown = [text(each) for each in table.messages()]
    await table.wait(40 * DAY)
    assert [text(each) for each in table.messages()] == shown


@pytest.mark.parametrize("next_game", [None, "The Heights"])
async def test_again_cannot_carry_an_ended_games_round_into_another_game(table, next_game):
    await roll(table, table.ann, await table.call(table.ann), WON)
    rolled = summary(table)
    await throw(table, table.bob, await fight(table, table.bob), MISS)
    thrown = summary(table)
    reveal = await throw(table, table.cat, await table.challenge(table.cat, table.bot), MISS)
    buttons = [(each, id_of(each, "Again")) for each in (rolled, thrown, reveal)]
    await end(table)
    if next_game:
        await games.start(table, table.gm, next_game)
    for message, button in buttons:
        assert await is_dead(table, table.gm, message, button), button


async def test_again_cannot_carry_a_round_out_of_a_game_that_has_left_the_place(table):
    await table.do(table.gm, "game edit", add_place=games.channel(table))
    await roll(table, table.ann, await table.call(table.ann), WON)
    again = id_of(summary(table), "Again")
    await table.do(table.gm, "game edit", remove_place=table.channel)
    assert await is_dead(table, table.gm, summary(table), again)


async def test_a_blow_does_not_land_on_a_sheet_outside_the_game(table):
    """Mara may throw in the server's own game, but only The Deep's calls can hurt her."""
    card = await fight(
        table, table.ann, npc="Darts", defend=True, damage=4, where=(hall := games.channel(table))
    )
    assert "Mara" in text(card)
    table.dice.next(HIT)
    await table.tap(table.ann, card, "5")
    assert "4 damage" in text(table.saying("Distance", hall)[0])
    assert await points_of(table, "Mara") == "10/10"


async def test_the_final_sheets_hold_everyone_who_played(table):
    for who in (table.ann, table.bob, table.cat):
        await table.roll(who, *WON)
    await table.tap(table.ann, await table.do(table.ann, "game status"), "Leave")
    await table.do(table.gm, "game edit", remove_player=table.bob)
    rows = (await end(table))["characters.csv"].splitlines()[1:]
    assert {row.split(",")[0] for row in rows} == {"Mara", "Bo", "Cy", "Dee"}


async def test_a_game_that_starts_where_one_has_ended_starts_empty(table):
    await table.roll(table.ann, *WON, reason="The ledge")
    await throw(table, table.bob, await fight(table, table.bob, stakes="The bridge"), MISS)
    await end(table)
    await games.start(table, table.gm, "The Heights")
    await table.wait(DAY)
    status = await games.status(table)
    assert not [name for name in ("Mara", "Bo", "Cy", "Dee") if name in status]
    assert await games.form_party(table, table.gm) == []
    log = text(await table.do(table.gm, "game log", whole_game=True))
    assert not [name for name in ("Mara", "Bo") if name in log]
    files = await end(table)
    assert "Mara" not in "".join(files.values())


@pytest.mark.parametrize("next_game", [None, "The Heights"])
async def test_not_even_the_servers_gm_corrects_an_ended_games_results(table, next_game):
    test = await table.roll(table.ann, *CLOSE)
    exchange = await throw(table, table.bob, await fight(table, table.bob), HIT)
    duel = await throw(table, table.cat, await table.challenge(table.cat, table.bot), MISS)
    await end(table)
    if next_game:
        await games.start(table, table.gm, next_game)
    for each in (test, exchange, duel):
        assert "it is final" in await table.refuse(table.gm, "game void", number=number_of(each))
    amending = {"number": number_of(test), "harmless": True}
    assert "it is final" in await table.refuse(table.gm, "wid amend", **amending)


async def test_the_log_lists_an_ended_games_results_until_a_new_game_starts(table):
    async def logged(**options):
        page = text(await table.do(table.gm, "game log", **options))
        file = await table.do(table.gm, "game log", file=True, **options)
        in_file = table.file(file).decode()
        assert all((name in page) == (name in in_file) for name in ("Mara", "Bo", "Cy"))
        return [name for name in ("Mara", "Bo", "Cy") if name in page]

    await table.roll(table.ann, *WON)
    await throw(table, table.bob, await fight(table, table.bob), MISS)
    await end(table)
    assert await logged() == ["Mara", "Bo"]
    await games.start(table, table.gm, "The Heights")
    await table.do(table.cat, "character use", character="Cy")
    await table.roll(table.cat, *WON)
    assert await logged() == await logged(whole_game=True) == ["Cy"]
