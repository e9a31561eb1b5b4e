"""Plays a scene that leaves something in every table, and records it as the current format."""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.db import schema
from tests.table import controls, labels, seated

FOLDER = Path(__file__).parent


def cast(table):
    """Everything that has a Discord id, but for messages."""
    people = {name: getattr(table, name) for name in ("gm", "ann", "bob", "cat")}
    dms = {f"{name}'s DM": person.user.dm_channel for name, person in people.items()}
    return {"guild": table.guild, "channel": table.channel, **people, **dms}


async def play(table):
    """Returns the cards whose buttons are still live."""
    gm, ann, bob, cat = table.gm, table.ann, table.bob, table.cat
    await table.do(gm, "game settings", strain_alert=9)
    await table.do(cat, "game notifications", dms=False)
    await table.create(ann, "Zoë", expertise="Maps", item="Rope", second_item="=Knife")
    await table.create(bob, "Bo")
    await table.do(ann, "wid wound add", text="Twisted ankle")
    await table.tap(gm, await table.challenge(cat, table.bot, npc="Ogre"), "Resolve now")
    cards = {"reveal": table.last(), "result": await table.roll(ann, 1, 1, 2, 4)}
    cards["challenge"] = await table.challenge(rating=4, stakes="The bridge", damage=6)
    cards["pad"] = table.dms(bob)[0]
    await table.tap(ann, cards["challenge"], "2")
    cards["call"] = await table.call(bob, cat, deadline="3d")
    cards["offer"] = await table.do(ann, "wid assist", player=bob)
    await gm.slash(table.channel, "wid call", attribute="composure")
    return cards


async def record(table, stem):
    cards = await play(table)
    exported = table.file(await table.do(table.gm, "character export"))
    # An outage leaves a message in the outbox.
    table.fail_sends(table.channel, 0, status=503)
    await table.tap(table.ann, cards["result"], labels(cards["result"])[0])
    held = {
        "time": table.env.now().timestamp(),
        "ids": {name: each.id for name, each in cast(table).items()},
        "cards": {
            name: {
                "id": card.id,
                "channel_id": card.channel_id,
                "buttons": {each["label"]: each["custom_id"] for each in controls(card)},
            }
            for name, card in cards.items()
        },
    }
    pragmas = [
        f"PRAGMA {name} = {table.query(f'PRAGMA {name}')[0][0]};"
        for name in ("application_id", "user_version")
    ]
    stem.with_suffix(".sql").write_text("\n".join([*table.dump(), *pragmas, ""]), encoding="utf-8")
    stem.with_suffix(".json").write_text(json.dumps(held, indent=1) + "\n", encoding="utf-8")
    stem.with_suffix(".csv").write_bytes(exported)


async def main():
    stem = FOLDER / str(len(schema.migrations()))
    if stem.with_suffix(".sql").exists():
        raise SystemExit(f"Format {stem.name} is already recorded.")
    with TemporaryDirectory() as folder:
        async with seated(Path(folder) / "games.db") as table:
            await record(table, stem)


if __name__ == "__main__":
    asyncio.run(main())
