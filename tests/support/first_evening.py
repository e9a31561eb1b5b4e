"""`python -m tests.support.first_evening` plays docs/first-evening.md, and writes in its messages.

The commands are read from the page. Each of its `text` blocks is one message, in order.
"""

import asyncio
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.fights import filled_in, pad_of
from tests.support.rounds import shown_in, submit, summary
from tests.support.table import labels, seated, text

PAGE = Path(__file__).parents[2] / "docs" / "first-evening.md"


async def render(table):
    page = PAGE.read_text(encoding="utf-8")
    fight, call, waiting = re.findall(r"Type `/([^`]+)`", page)
    messages = [*await _fight(table, fight), *await _danger(table, call)]
    assert "#8" in text((await _type(table, waiting)).response)
    prose = re.split(r"```text\n.*?```", page, flags=re.DOTALL)
    blocks = [*(f"```text\n{each}```" for each in messages), ""]
    return "".join(before + block for before, block in zip(prose, blocks, strict=True))


async def _type(table, typed):
    command, *rest = re.split(r" (\w+):", typed)
    values = [int(each) if each.isdigit() else each for each in rest[1::2]]
    return await table.gm.slash(table.channel, command, **dict(zip(rest[::2], values, strict=True)))


async def _fight(table, command):
    gm, ann, bob = table.gm, table.ann, table.bob
    ready = await submit(gm, await _type(table, command), name="Ogre", points="20", damage="5")
    form = await gm.click(ready, label="Pick the party")
    await gm.submit_modal(form, filled_in(form, [ann, bob]))
    shown = [_as_read(table, table.last())]

    table.dice.next(10, 5, 8)
    form = await ann.user.click(pad_of(table, ann), label="2")
    await submit(ann.user, form, name="Mara", points="10", damage="3")
    shown.append(_as_read(table, pad_of(table, ann)))
    await table.tap(ann, pad_of(table, ann), "7")
    await table.wait(12 * 3600)
    form = await bob.user.click(pad_of(table, bob), label="4")
    await submit(bob.user, form, name="Tobin", points="12", damage="4")
    shown.append(_as_read(table, summary(table)))
    await table.tap(gm, summary(table), "End fight")
    return shown


async def _danger(table, command):
    gm, ann, bob, cat = table.gm, table.ann, table.bob, table.cat
    await submit(gm, await _type(table, command), party=[ann, bob, cat], total="6")
    card = table.last()
    shown = [_as_read(table, card)]

    table.dice.next(4, 3, 3, 2)
    form = await ann.click(card, label="Athleticism")
    sheet = shown_in(form) | {"best": "reasoning", "worst": "composure", "item": "Rope"}
    (result,) = (await ann.submit_modal(form, sheet)).followups
    shown.append(_as_read(table, result))
    await table.tap(ann, result, labels(result)[0])
    await table.tap(bob, card, "Assist")
    table.dice.next(6, 4, 3, 2, 1)
    form = await cat.click(card, label="Reasoning")
    await submit(cat, form, name="Wren", best="reasoning", worst="athleticism")
    shown.append(_as_read(table, summary(table)))
    await table.tap(gm, summary(table), "Apply 3 hits")
    await table.tap(gm, summary(table), "Again")
    return shown


def _as_read(table, message):
    users = table.env.backend.users
    said = re.sub(r"<@(\d+)>", lambda match: f"@{users[int(match[1])].name}", text(message))
    said = re.sub(r"-# |\[([^\]]+)]\(http[^)]+\)", r"\1", said)
    said = said.replace(f"<#{table.channel.id}>", f"#{table.channel.name}")
    buttons = " ".join(f"[{label}]" for label in labels(message))
    buttons = re.sub(r"\[2].*\[9]", "…", buttons)
    return re.sub(r"\n{2,}", "\n\n", said).strip() + f"\n{buttons}\n"


async def main():
    with TemporaryDirectory() as folder:
        async with seated(Path(folder) / "games.db") as table:
            PAGE.write_text(await render(table), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
