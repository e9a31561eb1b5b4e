"""Whatever a card draws is fitted to Discord's limits, which the stand-in enforces."""

import re
from dataclasses import replace

import pytest

from bot.client import CARDS
from bot.core.messages import MessageKind
from bot.delivery.message import Button, Menu
from tests.support.fights import pad_of, start_fight
from tests.support.rounds import add
from tests.support.table import controls

LINK = "[Go there](https://discord.com/channels/1/2/3)"
NOTE = f"-# {LINK}"


@pytest.fixture
def card_with(table, monkeypatch):
    """Posts a challenge whose card has some of its parts replaced."""

    async def post(**parts):
        card = CARDS[MessageKind.CHALLENGE]
        drawing = replace(card, draw=lambda state: replace(card.draw(state), **parts))
        monkeypatch.setitem(CARDS, MessageKind.CHALLENGE, drawing)
        return await table.challenge()

    return post


async def test_a_pad_with_25_enemies_of_the_longest_names_arrives_with_its_link(table):
    await table.arm(table.ann, "*" * 64, points=10, damage=3)
    for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY":
        await add(table, "*" * 63 + letter, 500, damage=1)
    await start_fight(table, table.ann)
    pad = pad_of(table, table.ann)
    await table.ann.user.select(pad, [controls(pad)[0]["options"][0]["value"]])
    table.dice.next(5)
    await table.ann.user.click(pad, label="5")
    assert pad.content.startswith("**#1** ⚔️")
    assert "**Tap a number to defend.**" in pad.content
    assert re.search(r"\[Go to the card\]\(https://\S+\)$", pad.content)


@pytest.mark.parametrize("piece", ["\\*", "<@1456074443980800011>", LINK, "`/help`", "x"])
@pytest.mark.parametrize("shift", ["", " "])
async def test_a_long_line_is_cut_between_pieces_of_markup(card_with, piece, shift):
    card = await card_with(content=f"#1 {shift}**{piece * 2000}**\nTap a number.\n{NOTE}")
    first, *rest = card.content.splitlines()
    assert re.fullmatch(rf"#1 {shift}\*\*({re.escape(piece)})+…\*\*", first)
    assert rest == ["Tap a number.", NOTE]
    assert 1900 < len(card.content) <= 2000


async def test_of_many_short_lines_the_first_ones_and_the_notes_are_kept(card_with):
    card = await card_with(content="\n".join([*(f"Line {n}" for n in range(500)), NOTE]))
    *kept, gap, note = card.content.splitlines()
    assert (gap, note) == ("…", NOTE)
    assert kept == [f"Line {n}" for n in range(len(kept))]
    assert 1900 < len(card.content) <= 2000


async def test_content_of_exactly_the_limit_is_left_whole(card_with):
    assert (await card_with(content="x" * 2000)).content == "x" * 2000


async def test_embeds_are_fitted_however_long_their_lines_are(card_with):
    card = await card_with(embed=["a" * 7000, "b" * 5000])
    first, last = card.embeds[0].description, card.embeds[-1].description
    assert re.match("a{4000,}…", first)
    assert last.endswith("The rest is more than one message can hold.")


async def test_controls_are_fitted_too(card_with):
    menu = Menu("p" * 200, "menu", {str(n): "o" * 200 for n in range(30)}, most=30)
    buttons = [[Button("b" * 200, f"{row}:{n}") for n in range(6)] for row in range(5)]
    menu, *buttons = controls(await card_with(rows=[[menu], *buttons]))
    assert [each["label"] for each in menu["options"]] == ["o" * 99 + "…"] * 25
    assert (menu["placeholder"], menu["max_values"]) == ("p" * 149 + "…", 25)
    assert [each["label"] for each in buttons] == ["b" * 79 + "…"] * 20
