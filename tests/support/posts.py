"""The moves that the scenes of sealed throws and of Roll for this share."""

from tests.support.rounds import MISS, WON, add, pick
from tests.support.table import answer, labels


async def write(table, who, where=None):
    """A post of someone's own."""
    return await who.send(where or table.channel, "I leap for the Secretledge.")


async def write_in_character(table, where=None, name="Mara"):
    """A post that a webhook makes for someone, as bots that post in character do."""
    hook = table.guild.create_webhook(where or table.channel, "Proxy")
    return await hook.send("I leap for the Secretledge.", username=name)


def roll_for(table, who, post, where=None):
    return who.context_menu(where or table.channel, "Roll for this", post)


async def offer(table, who, post, where=None):
    """Use Roll for this, and return its private answer."""
    offered = answer(await roll_for(table, who, post, where))
    assert offered.ephemeral, offered.content
    return offered


async def roll_with(table, who, post, dice=WON, label="Athleticism", where=None):
    """Tap a test on what Roll for this offers, and return the answer."""
    offered = await offer(table, who, post, where)
    table.dice.next(*dice)
    result = await table.tap(who, offered, label)
    assert not table.dice.lined_up, result.content
    return result


async def seal(table, who, number=5, *, post=None, where=None, **options):
    """Make a sealed throw, with `/digits throw` or for a post. Returns its card."""
    if post:
        pad = await table.tap(who, await offer(table, who, post, where), "Throw")
    else:
        pad = await table.do(who, "digits throw", where=where, **options)
    assert pad.ephemeral
    assert "5" in labels(pad), pad.content
    told = await table.tap(who, pad, str(number))
    assert told.ephemeral
    assert (labels(told), f"**{number}**" in told.content) == ([], number != "Random")
    return table.last(where)


def rating(card, number=3):
    """The label of a rating, which goes on to give the player's chance."""
    (label,) = (each for each in labels(card) if each.startswith(f"{number} ·"))
    return label


async def rate(table, card, against=MISS, *, at=3, by=None):
    """As a GM, tap a rating, with the bot about to throw `against`."""
    table.dice.next(against)
    said = await table.tap(by or table.gm, card, rating(card, at))
    assert not table.dice.lined_up, said.content


def link_to(table, post):
    return f"https://discord.com/channels/{table.guild.id}/{post.channel.id}/{post.id}"


async def every_control(table):
    """Play `/digits throw` and Roll for this, with each of their buttons and forms."""
    gm, where = table.gm, table.guild.create_text_channel("ledge")
    eve = table.join("eve")

    post = await write(table, eve, where)
    form = await eve.click(await offer(table, eve, post, where), label="Athleticism")
    sheet = {"name": "Evie", "best": "reasoning", "worst": "athleticism"}
    await eve.submit_modal(form, sheet)
    await table.tap(gm, await table.tap(gm, table.last(where), "Details"), "Void")
    await roll_with(table, eve, post, where=where)

    await table.arm(eve, "Evie", points=10, damage=2, where=where)
    await add(table, "Ghoul", 99, damage=1, where=where)
    await eve.autocomplete(where, "digits throw", "npc", "")
    for options in ({"npc": "Ghoul"}, {"npc": "Ghoul", "defend": True}):
        await rate(table, await seal(table, eve, where=where, **options), 5)
    card = await seal(table, eve, post=await write(table, eve, where), where=where)
    await table.tap(eve, card, "Cancel")

    await table.arm(eve, "Twin", points=1, damage=1)
    which = await table.do(eve, "digits throw", where=table.guild.create_text_channel("pit"))
    assert "5" in labels(await pick(table, eve, which, "Twin"))

    called = [await write(table, eve, where) for _ in range(2)]
    for post, label in zip(called, ("Composure", "3 · 50%"), strict=True):
        await table.tap(gm, await offer(table, gm, post, where), label)
    for post, label in zip(called, ("Roll", "5"), strict=True):
        offered = await offer(table, eve, await write(table, eve, where), where)
        if label not in labels(offered):
            offered = await table.tap(eve, offered, labels(offered)[0])
        await table.tap(eve, offered, label)
        assert table.saying(link_to(table, post), where)
