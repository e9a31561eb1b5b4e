"""Plays a scene that leaves something in every table, and records it as the current format."""

import asyncio
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.db import schema
from tests.support import fights, posts, rounds
from tests.support.table import MINUTE, controls, labels, number_of, seated

FOLDER = Path(__file__).parent
PEOPLE = ("gm", "ann", "bob", "cat", "dan", "eve", "fay")


def cast(table):
    """Everything that has a Discord id, but for messages."""
    if not hasattr(table, "camp"):
        table.camp, table.keep = map(table.guild.create_text_channel, ("camp", "keep"))
        table.eve, table.fay = map(table.join, ("eve", "fay"))
    people = {name: getattr(table, name) for name in PEOPLE}
    dms = {f"{name}'s DM": person.user.dm_channel for name, person in people.items()}
    places = {name: getattr(table, name) for name in ("guild", "channel", "camp", "keep")}
    return places | people | dms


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


async def play_a_game(table):
    """A named game in #camp, paused in mid-round. Returns its cards that have live buttons."""
    gm, dan, here = table.gm, table.dan, {"where": cast(table)["camp"]}
    cards = {"game": await table.do(gm, "game start", name="Salt Road", **here)}
    await table.do(gm, "game settings", deadline="2d", **here)
    await table.create(dan, "Dee", item="Torch", **here)
    await table.arm(dan, "Dee", points=10, damage=4, **here)
    await table.do(gm, "counter add", name="Wolf", total=9, damage=2, hidden=True, **here)
    await table.do(gm, "counter add", name="Troll", total=20, **here)
    await table.do(gm, "digits call", rating=3, player=dan, npc="Troll", **here)
    table.dice.next(2)
    await table.tap(dan, table.dms(dan)[-1], "1")
    cards["fight summary"] = table.last(table.camp)
    table.dice.next(4, 4, 4, 4)
    await table.tap(dan, await table.do(gm, "wid call", player=dan, **here), "Reasoning")
    cards["failure"] = table.last(table.camp)
    await table.wait(11 * MINUTE)
    cards["summary"] = table.last(table.camp)
    await table.do(gm, "digits call", rating=3, player=dan, npc="Wolf", defend=True, **here)
    cards["call pad"] = table.dms(dan)[-1]
    cards["pause"] = await table.do(gm, "game pause", **here)
    await table.tap(table.bob, cards["game"], "Join")
    await table.do(table.bob, "game away", duration="20d", **here)
    cards["quick"] = await table.do(dan, "quick digits", rating=3, opponent=table.bot, **here)
    return cards


async def play_rounds(table):
    """A fight, a quiet round, a sealed throw and a secret roll in #keep, each half played."""
    gm, eve, fay, here = table.gm, table.eve, table.fay, {"where": table.keep}
    await table.do(gm, "game start", name="The Keep", **here)
    for who, name in ((eve, "Eva"), (fay, "Fae")):
        await table.create(who, name, item="Rope", **here)
        await table.arm(who, name, points=10, damage=3, **here)
    await rounds.add(table, "Rat", 5, count=2, damage=1, rating=3, **here)
    await rounds.add(table, "Flood", 6, **here)
    sealed = await posts.seal(table, fay, post=await posts.write(table, fay, **here), **here)
    quiet = await rounds.quiet_call(
        table, eve, fay, attribute="athleticism", danger="Flood", **here
    )
    await rounds.quiet_roll(table, eve, quiet, rounds.WON)
    fight = await fights.start_fight(table, eve, fay, enemies=["Rat 1", "Rat 2"], **here)
    await fights.attack(table, eve, fights.pad_of(table, eve), rounds.HIT, "Rat 1")
    table.dice.next(6, 6, 5, 3)
    secret = await table.do(eve, "quick wid", rank=2, secret=True, **here)
    pad = fights.pad_of(table, eve)
    return {"quiet": quiet, "fight": fight, "fight pad": pad, "sealed": sealed, "secret": secret}


async def play_a_past(table):
    """Finished rounds of every kind, and their corrections. Returns the cards with live buttons."""
    gm, ann, bob = table.gm, table.ann, table.bob
    await rounds.rank_party(table)
    await rounds.arm_party(table)
    await _win_a_fight(table)
    await rounds.add(table, "Troll", 20, damage=2)
    await rounds.add(table, "Shade", 77, damage=1, hidden=True)
    for npc, quiet in (("Troll", False), ("Shade", True)):
        card = await rounds.fight(table, ann, bob, npc=npc, quiet=quiet)
        for who in (ann, bob):
            table.dice.next(rounds.HIT)
            await table.tap(who, card, "5")
    await table.do(gm, "game void", number=number_of(card) - 1)
    await posts.rate(table, await posts.seal(table, ann, npc="Troll"), rounds.CRITICAL)
    await rounds.add(table, "Flood", 9)
    cards = {}
    for name in ("applied", "unapplied"):
        card = await rounds.quiet_call(table, ann, bob, attribute="athleticism", danger="Flood")
        for who in (ann, bob):
            await rounds.quiet_roll(table, who, card, (5, 1, 4, 4))
        cards[name] = rounds.summary(table)
        if name == "applied":
            await rounds.apply(table)
    await _change_by_hand(table)
    cards["fight"] = await fights.start_fight(table, ann, bob, enemies=["Troll", "Shade"])
    pad = await fights.attack(table, ann, cards["fight"], rounds.MISS, "Troll")
    await fights.defend(table, ann, pad, number=7)
    return cards


async def _win_a_fight(table):
    """In two rounds, with a strike voided. Ending it removes its fallen."""
    ann, bob = table.ann, table.bob
    await rounds.add(table, "Rat", 3, count=2, damage=2)
    card = await fights.start_fight(table, ann, bob)
    await fights.attack(table, ann, card, rounds.HIT, "Rat 1")
    pad = await fights.attack(table, bob, card, rounds.MISS)
    await fights.defend(table, bob, pad, fights.STRUCK)
    await table.do(table.gm, "game void", number=number_of(card) + 3)
    await fights.attack(table, ann, await fights.next_round(table), rounds.CRITICAL)
    await table.tap(table.gm, rounds.summary(table), "End fight")


async def _change_by_hand(table):
    """A hidden counter falls and is removed, and another is healed in mid-round."""
    gm, ann, bob = table.gm, table.ann, table.bob
    await table.do(gm, "digits points", character="Bo", remove=1)
    await rounds.add(table, "Wisp", 7, hidden=True)
    card = await rounds.fight(table, ann, bob, npc="Wisp", quiet=True)
    for who in (ann, bob):
        table.dice.next(rounds.HIT)
        await table.tap(who, card, "5")
    await table.do(gm, "counter remove", name="Wisp")
    await rounds.add(table, "Wolf", 9)
    card = await rounds.fight(table, ann, bob, npc="Wolf")
    await rounds.throw(table, ann, card, rounds.HIT)
    await table.do(gm, "counter change", name="Wolf", add=2)
    await rounds.throw(table, bob, card, rounds.MISS)


async def leave_unsent(table):
    """An outage leaves an announcement of each kind that tells of a total in the outbox."""
    gm, here = table.gm, table.channel
    rolled = await table.roll(table.cat, *rounds.LOST)
    duel = await table.challenge(table.bot, table.dan, npc="Troll", rating=3)
    await rounds.throw(table, table.dan, duel, rounds.HIT)
    table.fail_sends(here, 0, status=503)
    table.env.inject_error("POST", "/interactions/*/*/callback", status=404, code=10062, times=None)
    await gm.slash(here, "wid strain", character="Dee", add=2)
    await gm.slash(here, "digits points", character="Cy", remove=3)
    await gm.slash(here, "wid amend", number=number_of(rolled), harmless=True)
    await gm.slash(here, "game void", number=number_of(duel))


async def record_a_past(table, stem):
    cast(table)
    cards = await play_a_past(table)
    log = table.file(await table.do(table.gm, "game log", file=True))
    await leave_unsent(table)
    save(table, stem, cards, log)


async def record(table, stem):
    cards = await play(table) | await play_a_game(table) | await play_rounds(table)
    exported = table.file(await table.do(table.gm, "character export"))
    # An outage leaves a message in the outbox.
    table.fail_sends(table.channel, 0, status=503)
    await table.tap(table.ann, cards["result"], labels(cards["result"])[0])
    save(table, stem, cards, exported)


def save(table, stem, cards, spreadsheet):
    held = {
        "time": table.env.now().timestamp(),
        "ids": {name: each.id for name, each in cast(table).items()},
        "cards": {
            name: {
                "id": card.id,
                "channel_id": card.channel_id,
                "buttons": {each.get("label"): each["custom_id"] for each in controls(card)},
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
    stem.with_suffix(".csv").write_bytes(spreadsheet)


async def main():
    version = len(schema.migrations())
    for scene, stem in (
        (record, FOLDER / f"{version}"),
        (record_a_past, FOLDER / f"{version}-past"),
    ):
        if stem.with_suffix(".sql").exists():
            print(f"{stem.name} is already recorded.")
            continue
        with TemporaryDirectory() as folder:
            async with seated(Path(folder) / "games.db") as table:
                await scene(table, stem)


if __name__ == "__main__":
    asyncio.run(main())
