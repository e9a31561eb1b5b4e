"""The moves that the scenes of fights share."""

import re
from collections import defaultdict

from tests.support.rounds import MISS, pick, submit, suggested, summary, values
from tests.support.table import answer, controls, labels, text

# What an enemy throws against a player's defence of 5, at rating 3.
STRUCK, FENDED = 6, 10


def enemy_menu(form):
    return form.modal["components"][1]["component"]


def ticked(form):
    """The labels of the enemies that a fight's form opens with."""
    return [each["label"] for each in enemy_menu(form)["options"] if each["default"]]


def filled_in(form, players, enemies=None, **fields):
    offered = values(enemy_menu(form))
    chosen = [offered[name] for name in enemies or ticked(form)]
    return {"party": list(players), "enemies": chosen, "acts": "both", "quiet": True} | fields


async def _submit(by, form, players, enemies, **fields):
    assert form.modal, form.response.content
    card = answer(await by.submit_modal(form, filled_in(form, players, enemies, **fields)))
    assert not card.ephemeral, card.content
    return card


async def start_fight(
    table, *players, enemies=None, acts="both", quiet=True, by=None, where=None, rating=3, **options
):
    """Start a fight through its form, by default with the enemies ticked. Returns the card."""
    by = by or table.gm
    form = await by.slash(where or table.channel, "digits fight", rating=rating, **options)
    return await _submit(by, form, players, enemies, acts=acts, quiet=quiet)


async def next_round(table):
    card = await table.tap(table.gm, summary(table), "Next round")
    assert not card.ephemeral, card.content
    return card


async def change_round(table, *players, enemies=None, **fields):
    form = await table.gm.click(summary(table), label="Change…")
    return await _submit(table.gm, form, players, enemies, **fields)


def pad_of(table, who):
    """The latest pad that someone has by DM."""
    return [each for each in table.dms(who) if "⚔️" in each.content][-1]


async def tap_for_pad(table, who, on, label):
    """Tap on the card or a pad, and return the pad that this brings or redraws."""
    in_dm = table.env.backend.get_channel(on.channel_id).guild_id is None
    result = await (who.user if in_dm else who).click(on, label=label)
    return result.followups[0] if result.followups else answer(result)


async def attack(table, who, on, against, target=None, *, then=()):
    """Throw 5 with the bot about to throw `against`, and `then` any strikes. Returns the pad."""
    if target:
        await pick(table, who, on, target)
    table.dice.next(against, *then)
    pad = await tap_for_pad(table, who, on, "5")
    assert not table.dice.lined_up, pad.content
    return pad


async def defend(table, who, pad, *strikes, number=5):
    """`strikes` are the enemies' throws, if this is the last answer."""
    table.dice.next(*strikes)
    pad = await tap_for_pad(table, who, pad, str(number))
    assert not table.dice.lined_up, pad.content
    return pad


async def details_of(table, who, on, name):
    """Open Details, at the player whose label this is."""
    return await choose(who, await table.tap(who, on, "Details"), "Choose a player", name)


def control(message, placeholder):
    return next(each for each in controls(message) if each.get("placeholder") == placeholder)


async def choose(who, shown, placeholder, label):
    """Pick from one of the several menus of Details."""
    menu = control(shown, placeholder)
    (value,) = (value for each, value in values(menu).items() if label in each)
    return answer(await who.select(shown, [value], custom_id=menu["custom_id"]))


async def aim(table, card, enemy, name):
    """As the GM, have an enemy go for the player whose label this is."""
    shown = await details_of(table, table.gm, card, name)
    await choose(table.gm, shown, "Aim an enemy at this player", enemy)


async def cancel(table, card):
    """As the GM, cancel a round that has a result, which asks first."""
    question = await table.tap(table.gm, card, "Cancel")
    assert question.ephemeral, question.content
    await table.tap(table.gm, question, labels(question)[0])


def line_of(message, name):
    """A fighter's block on a card, pad or summary: their points, and the lines under that."""
    shown = "\n".join(each.description for each in message.embeds)
    under = r"(?:\n(?:[✅❌💥🛡➖✉~]|-# (?!Left out|Chance|Companions|⚠)).*)*"
    (block,) = re.findall(rf"^(?:[🐾⏳🌙] )?\*\*{re.escape(name)}\*\*.*{under}", shown, re.M)
    return block.replace("**", "")


def attacked_by(message, name):
    """Whom a fighter's attack was against, whether or not it hit."""
    (foe,) = re.findall(r"[✅❌] (?:Hits|Misses) (.+?)(?: for \d+)? \(", line_of(message, name))
    return foe


def enemies_on(message):
    """Each enemy's line on a card, pad or summary."""
    return [each[2:] for each in text(message).splitlines() if each.startswith("🎯 ")]


async def companion(table, who, name="Wolf", points=6, damage=2, **options):
    return await table.arm(who, name, points=points, damage=damage, companion=True, **options)


async def add_players(table, card, *players):
    """As the GM, use Add players in Details. Returns the answer."""
    form = await table.gm.click(await table.tap(table.gm, card, "Details"), label="Add players")
    return await submit(table.gm, form, party=list(players))


class Effort:
    """What each person has done since it was last asked, such as {"ann": "tap tap form"}."""

    def __init__(self, table):
        backend, self._done = table.env.backend, defaultdict(list)
        kinds = {2: "command", 3: "tap", 5: "form"}  # by Discord's type of interaction

        def emit(event, payload):
            if event == "INTERACTION_CREATE":
                user = payload.get("member", payload)["user"]
                self._done[user["username"]].append(kinds[payload["type"]])
            type(backend).emit(backend, event, payload)

        backend.emit = emit

    def __call__(self):
        done, self._done = self._done, defaultdict(list)
        return {name: " ".join(each) for name, each in done.items()}


async def every_control(table):
    """Play `/digits fight`, with each of its buttons, menus and forms."""
    gm, ann, bob, eve = table.gm, table.ann, table.bob, table.join("eve")
    for name in await suggested(table, gm, "counter remove", "name"):
        await gm.slash(table.channel, "counter remove", name=name)
    form = await gm.slash(table.channel, "digits fight", rating=3, deadline="1d")
    ready = await submit(gm, form, name="Wight", count="2", points="99", damage="1")
    await gm.click(ready, label="Add another")
    form = await gm.click(ready, label="Pick the party")
    card = await _submit(gm, form, [ann, bob, eve], ["Wight 1", "Wight 2"])
    await pick(table, ann, card, "Wight 1")
    await defend(table, ann, await attack(table, ann, card, MISS))
    shown = await table.tap(gm, card, "Details")
    await gm.select(shown, ["0"])
    (menu,) = (each for each in controls(shown) if each["custom_id"].startswith("details:aim"))
    await gm.select(shown, [values(menu)["Wight 2"]], custom_id=menu["custom_id"])
    await table.tap(eve, card, "Something else")
    await submit(eve, await eve.click(card, label="5"), name="Fern")
    await table.tap(bob, card, "Pass")
    await table.tap(gm, await next_round(table), "Resolve now")
    card = await change_round(table, ann, bob, enemies=["Wight 1"], acts="enemies")
    await table.tap(gm, card, "Resolve now")
    assert len(labels(await table.tap(gm, summary(table), "End fight"))) == 1
