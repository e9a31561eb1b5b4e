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
    """A throw that reaches round from 2 to 10, and an assisted test that gear could better."""
    dice = Dice()
    dice.next(10, 6, 2, 3, 1, 4)
    async with (
        seated(dice) as table,
        opened(table) as preview,
        visit(preview.url, width=520, height=2400, scale=1.4) as visitor,
    ):
        await visitor.tap("2", on="Waiting for")
        await visitor.become("Bob")
        await visitor.tap("Assist", on="to roll")
        await visitor.become("Ann")
        await visitor.tap("Roll", on="to roll")
        await visitor.page.mouse.move(0, 0)
        await visitor.page.evaluate(TIDY)
        return [
            Image.open(io.BytesIO(await visitor.message(saying).screenshot())).convert("RGB")
            for saying in ("Attacker wins", "Mira tests")
        ]


def side_by_side(left, right):
    size = left.width + right.width + 2 * MARGIN, max(left.height, right.height) + 2 * MARGIN
    sheet = Image.new("RGB", size, left.getpixel((0, left.height // 2)))
    sheet.paste(left, (MARGIN, MARGIN))
    sheet.paste(right, (MARGIN + left.width, MARGIN))
    return sheet


if __name__ == "__main__":
    if not CHROMIUM:
        sys.exit(f"The screenshot {NO_CHROMIUM}.")
    side_by_side(*asyncio.run(play())).save(TARGET, optimize=True)
    print(f"{TARGET}: {TARGET.stat().st_size // 1024} KB")
