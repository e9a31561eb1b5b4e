"""`python -m tests.support.worked_rounds` plays docs/rounds.md, and writes in its messages.

The page's prose is written by hand. Each of its `text` blocks is one message, in order.
"""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.fights import start_fight
from tests.support.rounds import pick
from tests.support.table import answer, labels, seated, text

PAGE = Path(__file__).parents[2] / "docs" / "rounds.md"


async def render(table):
    messages = [*await _fight(table), *await _wid_round(table)]
    prose = re.split(r"```text\n.*?```", PAGE.read_text(encoding="utf-8"), flags=re.DOTALL)
    blocks = [*(f"```text\n{each}```" for each in messages), ""]
    return "".join(before + block for before, block in zip(prose, blocks, strict=True))


async def _fight(table):
    gm, ann, bob = table.gm, table.ann, table.bob
    await table.arm(ann, "Mara", points=10, damage=3)
    await table.arm(bob, "Tobin", points=12, damage=4)
    await table.do(gm, "counter add", name="Ogre", total=20, damage=5)
    await table.do(gm, "counter add", name="Goblin", total=4, damage=2)
    card = await start_fight(table, ann, bob, enemies=["Ogre", "Goblin"])
    shown = _as_read(table, card)
    table.dice.next(10, 5, 8)
    for player, target, throws in ((ann, "Ogre", ["2", "7"]), (bob, "Goblin", ["4"])):
        await pick(table, player, table.dms(player)[-1], target)
        for number in throws:
            await table.tap(player, table.dms(player)[-1], number)
    shown = [shown, _as_read(table, table.last())]
    await table.tap(gm, table.last(), "End fight")
    return shown


async def _wid_round(table):
    gm, ann, bob, cat = table.gm, table.ann, table.bob, table.cat
    await table.do(gm, "counter remove", name="Ogre")
    await table.do(ann, "character edit", best="reasoning", worst="composure", item="Rope")
    await table.do(bob, "character edit", best="composure", worst="reasoning")
    await table.create(cat, "Wren")
    await table.do(gm, "counter add", name="Flood", total=6)
    form = await gm.slash(table.channel, "wid call", reason="The cellar floods", danger="Flood")
    card = answer(await gm.submit_modal(form, {"party": [ann, bob, cat], "quiet": True}))
    table.dice.next(4, 3, 3, 2)
    (result,) = (await ann.click(card, label="Athleticism")).followups
    shown = _as_read(table, result)
    await table.tap(ann, result, labels(result)[0])
    await table.tap(bob, card, "Assist")
    table.dice.next(6, 4, 3, 2, 1)
    await table.tap(cat, card, "Reasoning")
    return [shown, _as_read(table, table.last())]


def _as_read(table, message):
    users = table.env.backend.users
    said = re.sub(r"<@(\d+)>", lambda match: f"@{users[int(match[1])].name}", text(message))
    said = said.replace("-# ", "")
    buttons = " ".join(f"[{label}]" for label in labels(message))
    buttons = re.sub(r"\[2].*\[9]", "…", buttons)
    return "".join(f"{line}\n" for line in [*said.splitlines(), buttons] if line)


async def main():
    with TemporaryDirectory() as folder:
        async with seated(Path(folder) / "games.db") as table:
            PAGE.write_text(await render(table), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
