"""Plays the rounds in docs/rounds.md, and writes in its messages: `python -m tests.worked_rounds`.

The page's prose is written by hand. Each of its `text` blocks is one message, in order.
"""

import asyncio
import re
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.table import answer, labels, seated, text

PAGE = Path(__file__).parent.parent / "docs" / "rounds.md"


async def render(table):
    messages = [*await _digits_round(table), *await _wid_round(table)]
    prose = re.split(r"```text\n.*?```", PAGE.read_text(encoding="utf-8"), flags=re.DOTALL)
    blocks = [*(f"```text\n{each}```" for each in messages), ""]
    return "".join(before + block for before, block in zip(prose, blocks, strict=True))


async def _digits_round(table):
    gm, ann, bob = table.gm, table.ann, table.bob
    await table.do(ann, "digits character", name="Mara", points=10, damage=3)
    await table.do(bob, "digits character", name="Tobin", points=12, damage=4)
    await table.do(gm, "counter add", name="Ogre", total=20, damage=5)
    form = await gm.slash(table.channel, "digits call", rating=3, npc="Ogre")
    card = answer(await gm.submit_modal(form, {"party": [ann, bob]}))
    shown = [_as_read(table, card)]
    table.dice.next(10, 4)
    await table.tap(ann, table.dms(ann)[-1], "2")
    shown.append(_as_read(table, table.last()))
    await table.tap(bob, card, "4")
    return [*shown, _as_read(table, table.last())]


async def _wid_round(table):
    gm, ann, bob, cat = table.gm, table.ann, table.bob, table.cat
    await table.do(gm, "counter remove", name="Ogre")
    await table.do(ann, "character edit", best="reasoning", worst="composure", item="Rope")
    await table.do(bob, "character edit", best="composure", worst="reasoning")
    await table.create(cat, "Wren")
    await table.do(gm, "counter add", name="Flood", total=6)
    form = await gm.slash(table.channel, "wid call", reason="The cellar floods")
    card = answer(await gm.submit_modal(form, {"party": [ann, bob, cat]}))
    shown = [_as_read(table, card)]
    table.dice.next(4, 3, 3, 2)
    result = await table.tap(ann, card, "Athleticism")
    shown.append(_as_read(table, result))
    await table.tap(ann, result, labels(result)[0])
    await table.tap(bob, card, "Assist")
    table.dice.next(6, 4, 3, 2, 1)
    await table.tap(cat, card, "Reasoning")
    return [*shown, _as_read(table, table.last())]


def _as_read(table, message):
    users = table.env.backend.users
    said = re.sub(r"<@(\d+)>", lambda match: f"@{users[int(match[1])].name}", text(message))
    said = re.sub(r"<t:(\d+):\w>", _day, said).replace("-# ", "")
    buttons = " ".join(f"[{label}]" for label in labels(message))
    return "".join(f"{line}\n" for line in [*said.splitlines(), buttons] if line)


def _day(match):
    return f"{datetime.fromtimestamp(int(match[1]), UTC):%d %B %Y}".lstrip("0")


async def main():
    with TemporaryDirectory() as folder:
        async with seated(Path(folder) / "games.db") as table:
            PAGE.write_text(await render(table), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
