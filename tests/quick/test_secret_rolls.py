"""A secret quick roll or throw: the channel sees that it was made, and its player the result."""

import re

import pytest

from tests.support.quick import PAD, block_an_answer, kept
from tests.support.table import DAY, answer, controls, id_of, labels, text


async def roll(table, *faces):
    """Ann's card, and what she is told."""
    table.dice.next(*faces)
    rolled = await table.ann.slash(table.channel, "quick wid", rank=2, reason="Lie", secret=True)
    (told,) = rolled.followups
    return answer(rolled), told


async def pad(table):
    return await table.do(table.ann, "quick digits", rating=2, stakes="Lie", secret=True)


async def throw(table, number, against):
    card = await pad(table)
    table.dice.next(against)
    (told,) = (await table.ann.click(card, label=str(number))).followups
    return card, told


def good_roll(table):
    return roll(table, 6, 6, 5, 3)


def good_throw(table):
    return throw(table, 7, 7)


def all_that_shows(card):
    buttons = re.sub(r":\d+'", "", str(controls(card)))  # but for the game's random id
    return card.content, [each.to_dict() for each in card.embeds], card.attachments, buttons


either_game = pytest.mark.parametrize("play", [good_roll, good_throw])


@either_game
async def test_peek_and_reveal_give_the_result_that_its_player_was_first_told(table, play):
    card, told = await play(table)
    rolled, result = list(table.dice.rolled), re.sub(r"\n-# It stays secret.*", "", text(told))
    assert (card.ephemeral, labels(card)) == (False, ["Peek", "Reveal"])
    assert all(words in text(card) for words in (f"<@{table.ann.id}>", "in secret", "> Lie"))
    assert (told.ephemeral, labels(told), "success" in result.lower()) == (True, [], True)
    await table.restart(down_for=7 * DAY)

    assert await table.refused(table.ann.click(card, label="Peek")) == text(told)
    reveal = id_of(card, "Reveal")
    _, second = await table.at_once(card, (table.ann, reveal), (table.ann, reveal))

    assert text(card).replace("\n-# This was secret until now.", "") == result != text(card)
    assert (len(card.attachments), len(table.messages())) == (1, 1)
    assert (kept(table), table.dice.rolled) == (0, rolled)
    assert answer(second).ephemeral


async def test_the_card_is_the_same_whatever_the_result(table):
    rolls = [await good_roll(table), await roll(table, 1, 1, 1, 2)]
    throws = [await good_throw(table), await throw(table, 1, 6)]

    for (won, told_of_win), (lost, told_of_loss) in (rolls, throws):
        assert all_that_shows(won) == all_that_shows(lost)
        assert told_of_win.content != told_of_loss.content
    assert len(table.messages()) == 4


@either_game
async def test_nobody_else_peeks_or_reveals(table, play):
    card, _ = await play(table)

    for label in ("Peek", "Reveal"):
        refusal = await table.refused(table.gm.click(card, label=label))
        assert refusal == f"Only <@{table.ann.id}> can peek at this or reveal it."
    assert labels(card) == ["Peek", "Reveal"]


async def test_a_secret_has_no_second_player(table):
    ann, bob = table.ann, table.bob
    assert "yours alone" in await table.refuse(ann, "quick wid", rank=1, player=bob, secret=True)
    assert "against the bot" in await table.refuse(
        ann, "quick digits", rating=1, opponent=bob, secret=True
    )
    assert "Both seats" in await table.refused(bob.click(await pad(table), label="5"))
    assert table.dice.rolled == []

    own = await table.do(ann, "quick wid", rank=1, player=ann, secret=True)
    bots = await table.do(ann, "quick digits", rating=1, opponent=table.bot, secret=True)
    assert (labels(own), labels(bots)) == (["Peek", "Reveal"], PAD)


@pytest.mark.parametrize("label", ["2", "Random", "Cancel"])
async def test_a_pad_that_is_still_on_screen_neither_changes_nor_shows_a_throw(table, label):
    card = await pad(table)
    stale = id_of(card, label)
    await table.tap(table.ann, card, "7")
    before = table.dump(), all_that_shows(card)

    for who in (table.ann, table.bob):
        await table.stale(who, card, stale)

    assert (table.dump(), all_that_shows(card)) == before
    assert len(table.messages()) == 1


async def test_a_roll_whose_card_is_refused_is_not_told_or_kept(table):
    block_an_answer(table)

    rolled = await table.ann.slash(table.channel, "quick wid", rank=2, secret=True)

    assert ("AutoMod" in answer(rolled).content, rolled.followups) == (True, [])
    assert (table.messages(), kept(table)) == ([], 0)


async def test_again_after_a_reveal_is_secret_too(table):
    card, _ = await good_throw(table)
    await table.tap(table.ann, card, "Reveal")

    sequel = await table.tap(table.ann, card, "Again")
    await table.tap(table.ann, sequel, "3")

    assert (labels(sequel), "> Lie" in text(sequel)) == (["Peek", "Reveal"], True)


@either_game
async def test_a_secret_goes_untold_when_its_player_is_forgotten_or_after_ninety_days(table, play):
    old, _ = await play(table)
    await table.restart(down_for=90 * DAY)
    new, _ = await play(table)
    assert kept(table) == 1

    await table.tap(table.ann, await table.do(table.ann, "game forget"), "Forget me")

    assert (kept(table), str(table.ann.id) in "".join(table.dump())) == (0, False)
    for card in (old, new):
        assert "is over" in await table.refused(table.ann.click(card, label="Reveal"))
        assert "in secret" in card.content
