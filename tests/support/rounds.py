"""What the scenes of rounds share: a party, calls, throws and targets."""

from discord import ComponentType

from tests.support.table import answer, controls, labels, number_of

# What the bot throws against a player's 5, and what that gives the attacker at rating 3.
CRITICAL, HIT, MISS = 5, 6, 10

# Dice at rank 3. Rope turns CLOSE into a success, and nothing turns LOST.
WON, CLOSE, LOST = (5, 4, 4, 4), (1, 4, 4, 4), (1, 1, 1, 1)
ROPE = "Rope: 4→5, success"


def party(table):
    return table.ann, table.bob, table.cat, table.dan


async def arm_party(table):
    """Mara, Bo, Cy and Dee have 10 points each, and deal 3, 4, 2 and 5."""
    for who, name, damage in zip(
        party(table), ("Mara", "Bo", "Cy", "Dee"), (3, 4, 2, 5), strict=True
    ):
        await table.arm(who, name, points=10, damage=damage)


async def rank_party(table):
    """Mara, Bo, Cy and Dee have rank 3 in athleticism, and a rope each."""
    for who, name in zip(party(table), ("Mara", "Bo", "Cy", "Dee"), strict=True):
        await table.create(who, name, item="Rope")


async def add(table, name, total, **options):
    return await table.do(table.gm, "counter add", name=name, total=total, **options)


async def fight(table, *players, by=None, where=None, targets=(), rating=3, quiet=False, **options):
    """Open a DIGITS call through its form, and return the card."""
    by = by or table.gm
    if targets:
        options["choose_target"] = True
    form = await by.slash(where or table.channel, "digits call", rating=rating, **options)
    assert form.modal, form.response.content
    picked = {"party": list(players), "quiet": quiet}
    if targets:
        offered = values(form.modal["components"][1]["component"])
        picked["targets"] = [offered[name] for name in targets]
    card = answer(await by.submit_modal(form, picked))
    assert not card.ephemeral, card.content
    return card


async def free_call(table, *players, **options):
    """Open a WiD call without an attribute, and return the card."""
    form = await table.gm.slash(table.channel, "wid call", **options)
    return answer(await table.gm.submit_modal(form, {"party": list(players), "quiet": False}))


async def quiet_call(table, *players, where=None, **options):
    """Open a WiD call with "Keep results on one card" ticked, and return the card."""
    form = await table.gm.slash(where or table.channel, "wid call", **options)
    return await submit(table.gm, form, party=list(players), quiet=True)


def shown_in(form):
    """What each field of a form opens with, by its name. A party is a list of ids."""
    shown = {}
    for field in (part["component"] for part in form.modal["components"]):
        chosen = [each["value"] for each in field.get("options", ()) if each.get("default")]
        shown[field["custom_id"]] = {
            ComponentType.text_input: field.get("value") or "",
            ComponentType.checkbox: field.get("default", False),
            ComponentType.radio_group: next(iter(chosen), None),
            ComponentType.user_select: [int(it["id"]) for it in field.get("default_values", ())],
        }.get(ComponentType(field["type"]), chosen)
    return shown


async def submit(who, form, **changes):
    """Send a form as it opened, but for some fields, and return the answer."""
    return answer(await who.submit_modal(form, shown_in(form) | changes))


async def details(table, who, message, name):
    """Tap Details, and choose the player whose label begins with `name`."""
    shown = await table.tap(who, message, "Details")
    (label,) = (each for each in menu(shown) if each.startswith(name))
    return await pick(table, who, shown, label)


async def apply(table, message=None):
    """As the GM, tap the Apply on the latest summary, whatever its hits."""
    message = message or summary(table)
    (label,) = (each for each in labels(message) if each.startswith("Apply"))
    return await table.gm.click(message, label=label)


async def quiet_roll(table, who, card, dice, label="Roll"):
    """Tap a quiet round's card, and return the private result."""
    table.dice.next(*dice)
    (result,) = (await who.click(card, label=label)).followups
    assert result.ephemeral
    assert not table.dice.lined_up
    return result


async def throw(table, who, on, against):
    """Tap 5 on a card or pad, with the bot about to throw `against`. Returns the reveal."""
    table.dice.next(against)
    await table.tap(who, on, "5")
    assert not table.dice.lined_up
    return table.saying("Distance ")[-1]


async def roll(table, who, card, dice, label="Roll"):
    table.dice.next(*dice)
    result = await table.tap(who, card, label)
    assert not table.dice.lined_up, result.content
    return result


def values(menu):
    return {each["label"]: each["value"] for each in menu["options"]}


def menu(message):
    """A message's menu, as values by label. Empty if it has none."""
    return next((values(each) for each in controls(message) if "options" in each), {})


async def pick(table, who, message, label):
    in_dm = table.env.backend.get_channel(message.channel_id).guild_id is None
    return answer(await (who.user if in_dm else who).select(message, [menu(message)[label]]))


def summaries(table, where=None):
    return [each for each in table.messages(where) if "📜" in each.content]


def summary(table):
    return summaries(table)[-1]


def pings(table, who):
    """The channel's messages that alerted someone."""
    return [each for each in table.messages() if who.name in table.pinged(each)]


async def suggested(table, who, command, option):
    return [each["name"] for each in await who.autocomplete(table.channel, command, option, "")]


async def amend(table, result, **terms):
    said = await table.do(table.gm, "wid amend", number=number_of(result), **terms)
    assert not said.ephemeral, said.content
    return said


def line_of(message, name):
    """A character's lines in a summary, with the small print under them."""
    lines = message.embeds[0].description.replace("**", "").splitlines()
    at = next(at for at, each in enumerate(lines) if each[2:].startswith(name))
    return "\n".join([lines[at], *(each for each in lines[at + 1 : at + 2] if each[:2] == "-#")])


async def void(table, result):
    await table.do(table.gm, "game void", number=number_of(result))
