"""Remakes the README's picture from the demo: `make screenshot`."""

import asyncio
import io
import sys
from pathlib import Path

from PIL import Image

from bot.demo.page import opened
from bot.demo.table import seated
from tests.support.browser import CHROMIUM, NO_CHROMIUM, visit
from tests.support.table import Dice

TARGET = Path(__file__).parents[1] / "docs" / "demo.png"
MARGIN, GAP = 24, 12

LOADED = "() => [...document.querySelectorAll('article img')].every(each => each.naturalWidth)"
# A focus ring, and the shadow that the page's closed drawer casts over the messages.
TIDY = """() => {
    document.activeElement.blur();
    document.getElementById("messages-sidebar").style.boxShadow = "none";
}"""


async def play():
    """Three columns: a quiet round in its story, the fight's card, and its pad and summary."""
    dice = Dice()
    dice.next(6, 2, 3, 5, 4, 4, 5, 1, 3, 7, 1, 2, 2, 9, 5, 10, 6, 8, 1, 1, 6)
    async with (
        seated(dice) as table,
        opened(table) as preview,
        visit(preview.url, width=490, height=3000, scale=1.1) as visitor,
    ):
        await visitor.become("GM")
        story = await pictures_of(visitor, "starts to groan", "to fight")
        await table.attack_the_troll(table.ann, 2)
        await visitor.become("Ann's DMs")
        pad = await pictures_of(visitor, "for Mira", "for Mira")
        await visitor.tap("7", on="to defend")
        await visitor.become("GM")
        summary = await pictures_of(visitor, "Round 1 is over", "Round 1 is over")
        return [story[:-1], story[-1:], [*pad, *summary]]


async def pictures_of(visitor, first, last):
    """Of each message, from the one that says `first` to the one that says `last`."""
    await visitor.page.wait_for_function(LOADED)
    await visitor.page.mouse.move(0, 0)
    await visitor.page.evaluate(TIDY)
    said = await visitor.messages.all_inner_texts()
    start, end = ([words in each for each in said].index(True) for words in (first, last))
    shots = [await visitor.messages.nth(at).screenshot() for at in range(start, end + 1)]
    return [Image.open(io.BytesIO(each)).convert("RGB") for each in shots]


def laid_out(columns):
    first = columns[0][0]
    height = max(sum(each.height + GAP for each in column) for column in columns)
    size = first.width * len(columns) + 2 * MARGIN, height + 2 * MARGIN
    sheet = Image.new("RGB", size, first.getpixel((0, first.height // 2)))
    for across, column in enumerate(columns):
        top = MARGIN
        for each in column:
            sheet.paste(each, (MARGIN + across * first.width, top))
            top += each.height + GAP
    return sheet


if __name__ == "__main__":
    if not CHROMIUM:
        sys.exit(f"The screenshot {NO_CHROMIUM}.")
    laid_out(asyncio.run(play())).save(TARGET, optimize=True)
    print(f"{TARGET}: {TARGET.stat().st_size // 1024} KB")
