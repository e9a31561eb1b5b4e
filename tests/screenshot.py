"""Remakes the README's picture from the demo: `make screenshot`."""

import asyncio
import io
import sys
from pathlib import Path

from PIL import Image

from bot.demo.page import opened
from bot.demo.table import seated
from tests.browser import CHROMIUM, NO_CHROMIUM, visit
from tests.table import Dice

TARGET = Path(__file__).parents[1] / "docs" / "demo.png"
MARGIN = 24

# A focus ring, and the shadow that the page's closed drawer casts over the messages.
TIDY = """() => {
    document.activeElement.blur();
    document.getElementById("messages-sidebar").style.boxShadow = "none";
}"""


async def play():
    """A row for each game: what asks Ann to act, her result, and the GM's summary."""
    dice = Dice()
    dice.next(4, 4, 5, 1, 3, 2, 10, 6, 2, 3, 1, 4)
    async with (
        seated(dice) as table,
        opened(table) as preview,
        visit(preview.url, width=490, height=2400, scale=1.1) as visitor,
    ):
        await visitor.become("Ann's DMs")
        pad = await picture_of(visitor, "to attack")
        await visitor.tap("2", on="to attack")
        await visitor.become("Ann")
        call = await picture_of(visitor, "each in their own way")
        await visitor.tap("Athleticism", on="each in their own way")
        reveal, blows, test, leaps = [
            await picture_of(visitor, saying)
            for saying in ("Mira (@Ann) threw", "of 2 hit", "Mira tests", "of 2 succeeded")
        ]
        return [[pad, reveal, blows], [call, test, leaps]]


async def picture_of(visitor, saying):
    await visitor.page.mouse.move(0, 0)
    await visitor.page.evaluate(TIDY)
    return Image.open(io.BytesIO(await visitor.message(saying).screenshot())).convert("RGB")


def laid_out(rows):
    first = rows[0][0]
    heights = [max(each.height for each in row) + MARGIN for row in rows]
    size = first.width * len(rows[0]) + 2 * MARGIN, sum(heights) + MARGIN
    sheet = Image.new("RGB", size, first.getpixel((0, first.height // 2)))
    for down, row in enumerate(rows):
        for across, each in enumerate(row):
            sheet.paste(each, (MARGIN + across * first.width, MARGIN + sum(heights[:down])))
    return sheet


if __name__ == "__main__":
    if not CHROMIUM:
        sys.exit(f"The screenshot {NO_CHROMIUM}.")
    laid_out(asyncio.run(play())).save(TARGET, optimize=True)
    print(f"{TARGET}: {TARGET.stat().st_size // 1024} KB")
