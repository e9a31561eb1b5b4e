"""Plays every command and button."""

from unittest.mock import patch

from cogs.ui import routes
from cogs.ui.controls import PAGE
from cogs.ui.routes import Route
from tests.support import fights, posts
from tests.support.games import post
from tests.support.rounds import CLOSE, MISS, WON, add, details, quiet_call, submit, summary
from tests.support.table import DAY, HOUR, MINUTE, answer, controls, labels, number_of
from tools.manual import leaves, on_messages


async def play_everything(table):
    played = watch_play(table.env.bot)
    for scene in (sheets, rolls, calls, challenges, questions, wid_rounds, digits_rounds):
        await scene(table)
    for scene in (fights.every_control, posts.every_control, first_evening, corrections):
        await scene(table)
    for scene in (quiet_rounds, quick, lookups, games, pace, ending, mishaps, lateness, leaving):
        await scene(table)

    names = {each.qualified_name for each in (*leaves(table.env.bot), *on_messages(table.env.bot))}
    unplayed = played ^ {*names, *Route}
    assert not unplayed, f"Add these to a scene below: {unplayed}"


async def corrections(table):
    """What Details gives a GM in a DIGITS round."""
    gm, where = table.gm, table.guild.create_text_channel("yard")
    gil, hal = table.join("gil"), table.join("hal")
    await table.arm(gil, "Gil", points=10, damage=2, where=where)
    await add(table, "Dummy", 99, damage=1, where=where)
    card = await fights.start_fight(table, gil, enemies=["Dummy"], where=where)
    await fights.attack(table, gil, card, MISS)
    shown = await table.tap(gm, card, "Details")
    await submit(gm, await gm.click(shown, label="Amend…"), rating="5", widely=True)
    await submit(gm, await gm.click(shown, label="Points…"), how="remove", amount="1")
    await table.tap(gm, shown, "Void")
    await submit(gm, await gm.click(shown, label="Add players"), party=[hal])
    await table.tap(gm, await details(table, gm, card, "Gil"), "Mark away")
    await table.tap(gil, card, "Pass")
    await table.tap(gm, card, "Cancel")


def watch_play(bot):
    played = set()

    async def on_interaction(interaction):
        if custom_id := interaction.data.get("custom_id"):
            played.update(routes.parse(each)[0] for each in custom_id.split("#")[0].split("/"))
        else:
            played.add(interaction.command.qualified_name)

    bot.add_listener(on_interaction)
    return played


async def sheets(table):
    ann, gm = table.ann, table.gm
    await table.create(ann, "Mara", expertise="Climbing", item="Rope")
    await table.create(table.bob, "Tam")
    await table.do(ann, "character use", character="Mara", everywhere=True)
    await table.do(ann, "character edit", name="Marah")
    await table.do(ann, "wid wound add", text="Bruised")
    await table.do(ann, "wid wound remove", wound="Bruised")
    await table.do(ann, "wid strain", add=1)
    await gm.submit_modal(
        await gm.slash(table.channel, "wid strain", set=0, party=True), {"party": [ann]}
    )
    extras = "".join(f"Extra {at},1,2,3,1\n" for at in range(PAGE))
    file = "extras.csv", f"name,athleticism,composure,reasoning,strain\n{extras}".encode()
    await table.tap(gm, await table.do(gm, "character import", file=file), "Import")
    await table.do(gm, "character edit", character="Extra 0", player=table.cat)
    await table.tap(gm, await table.do(gm, "character delete", character="Extra 1"), "Delete")
    await table.do(table.join("host", manage_messages=True), "character export")


async def rolls(table):
    ann, bob, gm = table.ann, table.bob, table.gm
    await table.tap(bob, await table.do(bob, "wid assist", player=ann), "Withdraw")
    await table.do(bob, "wid assist", player=ann)
    result = await table.roll(ann, 3, 3, 2, 1, 1)
    await table.tap(ann, result, labels(result)[0])
    await table.do(gm, "wid amend", number=number_of(result), attribute="reasoning")
    for _ in range(PAGE):
        await table.roll(bob)


async def calls(table):
    ann, bob, cat, gm = table.ann, table.bob, table.cat, table.gm
    card = await table.call(ann, bob)
    await cat.select(await table.tap(cat, card, "Assist"), [str(bob.id)])
    result = await table.tap(ann, card, "Roll")
    await table.tap(gm, card, "Resolve now")
    await table.do(gm, "game void", number=number_of(result))
    await table.tap(gm, card, "Cancel")


async def challenges(table):
    ann, bob, gm = table.ann, table.bob, table.gm
    await table.do(gm, "game settings", deadline="2d")
    card = await table.challenge(by=ann)
    await table.tap(ann, table.dms(ann)[-1], "3")
    await table.tap(bob, card, "Random")
    await table.tap(ann, table.last(), "Again")
    await table.do(gm, "game void", number=number_of(card))
    await gm.slash(table.channel, "wid call", attribute="composure")  # a draft, left to expire
    await table.do(gm, "wid call", attribute="composure", player=ann)
    await table.wait(DAY + 1)
    await table.wait(DAY)


async def questions(table):
    dan = table.dan
    for name in ("Dov", "Dee"):
        await table.create(dan, name)
    for command, options in (
        ("wid assist", {"player": table.bob}),
        ("wid test", {"attribute": "composure"}),
        ("wid strain", {"add": 1}),
    ):
        elsewhere = table.guild.create_text_channel("elsewhere")
        await pick_first(dan, await table.do(dan, command, where=elsewhere, **options))


async def wid_rounds(table):
    ann, bob, cat, gm = table.ann, table.bob, table.cat, table.gm
    form = await gm.slash(table.channel, "wid call")
    card = answer(await gm.submit_modal(form, {"party": [ann, bob, cat], "quiet": False}))
    await table.tap(cat, card, "Pass")
    await table.tap(bob, await table.tap(bob, card, "Assist"), "Withdraw")
    await table.tap(bob, card, "Assist")
    table.dice.next(1, 1, 1, 1, 1)
    await table.tap(ann, await table.tap(ann, card, "Athleticism"), "Keep it")
    card = await table.tap(gm, table.last(), "Again")
    table.dice.next(1, 1, 1, 4)
    await table.tap(ann, card, "Athleticism")
    for who in (bob, cat):
        await table.tap(who, card, "Pass")
    await table.wait(11 * MINUTE)
    await table.tap(gm, table.last(), "Settle")


async def digits_rounds(table):
    ann, bob, gm = table.ann, table.bob, table.gm
    await table.arm(ann, "Marah", points=10, damage=3)
    await table.do(ann, "digits points", remove=1)
    form = await gm.slash(table.channel, "digits points", add=1, party=True)
    await gm.submit_modal(form, {"party": [ann]})
    await table.do(gm, "counter add", name="Goblin", total=3, damage=2, count=2)
    await table.do(gm, "counter add", name="Ogre", total=20, hidden=True)
    await table.do(gm, "counter change", name="Ogre", remove=1)
    await gm.autocomplete(table.channel, "digits call", "npc", "g")

    form = await gm.slash(table.channel, "digits call", rating=4, npc="Goblin")
    card = answer(await gm.submit_modal(form, {"party": [ann, bob], "quiet": False}))
    await pick_first(ann, card)
    table.dice.next(9)
    await table.tap(ann, card, "2")
    blow = number_of(table.last())
    await table.tap(gm, card, "Resolve now")
    await table.tap(gm, await table.tap(gm, table.last(), "Again"), "Cancel")
    await table.do(gm, "game void", number=blow)

    card = await table.do(gm, "digits call", rating=4, player=ann, npc="Goblin", defend=True)
    table.dice.next(2)
    await table.tap(ann, card, "9")
    await table.do(gm, "game void", number=number_of(card) + 1)
    await table.do(gm, "counter remove", name="Ogre")

    cellar, twin = table.guild.create_text_channel("cellar"), table.join("twin")
    for name in ("Castor", "Pollux"):
        await table.arm(twin, name, points=5)
    card = await table.do(gm, "digits call", rating=4, player=twin, where=cellar)
    await pick_first(twin, await table.tap(twin, card, "2"))
    attic = table.guild.create_text_channel("attic")
    await pick_first(twin, await table.tap(twin, await table.challenge(twin, where=attic), "2"))


async def quiet_rounds(table):
    ann, bob, gm, newcomer = table.ann, table.bob, table.gm, table.join("fresh")
    await table.do(gm, "counter add", name="Flood", total=9)
    card = await quiet_call(table, ann, bob, newcomer, attribute="athleticism", danger="Flood")
    await table.tap(bob, await pick_first(bob, await table.tap(bob, card, "Assist")), "Withdraw")
    table.dice.next(*WON, *CLOSE)
    form = await newcomer.click(card, label="Roll")
    await newcomer.submit_modal(form, {"name": "Fen", "best": "reasoning", "worst": "composure"})
    await table.tap(ann, card, "Roll")
    await table.tap(gm, await details(table, gm, card, "Tam"), "Excuse")
    hers = await details(table, gm, card, "Marah")
    await table.tap(gm, hers, "Disallow gear")
    await table.tap(gm, summary(table), "Apply 1 hit")
    await submit(gm, await gm.click(hers, label="Amend…"), expertise=True)
    await table.tap(gm, summary(table), "Apply 1 more hit")
    await table.tap(gm, hers, "Void")
    await table.tap(gm, card, "Resolve now")
    form = await gm.click(summary(table), label="Change…")
    await table.tap(gm, await submit(gm, form, party=[ann]), "Cancel")

    card = await table.do(gm, "digits call", rating=4, player=ann, npc="Flood")
    await table.tap(ann, card, "2")
    await table.tap(ann, card, "Details")
    form = await gm.click(summary(table), label="Change…")
    await table.tap(gm, await submit(gm, form, party=[ann], quiet=False), "Cancel")


async def first_evening(table):
    newcomer = table.join("helper")
    form = await table.gm.slash(table.channel, "wid call", danger="Avalanche")
    await submit(table.gm, form, party=[table.ann], total="9")
    card = table.last()
    form = await newcomer.click(card, label="Assist")
    await submit(newcomer, form, name="Hal", best="reasoning", worst="composure")
    await table.tap(table.gm, card, "Cancel")


async def games(table):
    ann, bob, dan, gm = table.ann, table.bob, table.dan, table.gm
    with patch("bot.manage.moving._PIECE_SIZE", 20):
        card = await table.do(gm, "game start", name="Saltmarsh")
    annex = table.guild.create_text_channel("annex")
    await table.do(gm, "game start", name="Saltmarsh", where=annex)
    await table.do(gm, "game edit", name="Salt", remove_place=annex, add_gm=table.cat)
    await table.do(gm, "game settings", deadline="3d", strain_alert=1)

    newcomer = table.join("newcomer")
    await table.create(newcomer, "Nell", where=annex)
    await table.tap(newcomer, card, "Join")
    await table.do(ann, "wid wound add", text="Cut")
    await gm.autocomplete(table.channel, "wid wound remove", "wound", "c")
    await table.do(table.cat, "character edit", character="Nell", player=dan)
    await table.do(table.cat, "character delete", character="Nell")
    await table.tap(newcomer, await table.do(newcomer, "game status"), "Leave")
    await table.call(ann, bob)
    await table.do(gm, "game edit", remove_player=bob, remove_gm=table.cat)
    await table.do(gm, "game status", public=True)

    forum = table.guild.create_forum_channel("forum")
    await table.do(dan, "game start", name="Dan's", where=post(table, forum, dan))
    await table.call(ann, by=dan, where=post(table, forum, dan))


async def pace(table):
    ann, cat, gm = table.ann, table.cat, table.gm
    await table.call(ann, cat)
    await table.tap(gm, await table.do(gm, "game pause"), "Resume")
    await table.do(gm, "game pause", duration="1h")
    await table.do(ann, "game away", duration="2h")
    await table.do(cat, "game away")
    await table.wait(HOUR)
    await table.wait(HOUR)
    await table.do(cat, "game away", duration="off")
    await table.do(gm, "game excuse", player=cat)
    card = await table.call(cat, deadline="off")
    await table.wait(2 * DAY)
    await table.do(gm, "game excuse", player=cat, number=number_of(card))


async def ending(table):
    gm, brief = table.gm, table.guild.create_text_channel("brief")
    await table.do(gm, "game start", name="Brief", where=brief)
    await table.call(table.ann, where=brief)
    await table.tap(gm, await table.do(gm, "game end", where=brief), "End game")


async def pick_first(who, message):
    menu = next(each for each in controls(message) if "options" in each)
    return answer(await who.select(message, [menu["options"][0]["value"]]))


async def quick(table):
    ann, bob = table.ann, table.bob
    card = await table.do(ann, "quick digits", rating=3)
    await table.tap(ann, card, "3")
    await table.tap(bob, card, "Random")
    sequel = await table.tap(bob, card, "Again")
    for player in (ann, bob):
        await table.tap(player, sequel, "3")
    await table.tap(ann, await table.tap(bob, sequel, "Again"), "Cancel")
    secret = await table.do(ann, "quick wid", rank=2, secret=True)
    for label in ("Peek", "Reveal"):
        await table.tap(ann, secret, label)
    for label in ("Roll", "Cancel"):
        await table.tap(bob, await table.do(ann, "quick wid", rank=2, player=bob), label)
    await table.do(ann, "quick digits", rating=3)  # left for her to forget


async def lookups(table):
    ann, gm = table.ann, table.gm
    for _ in range(PAGE + 1):
        await table.challenge(gm, table.bot)
    for command in ("character list", "game log", "waiting"):
        await table.tap(gm, await table.do(gm, command), "Next")
    waiting = await table.do(gm, "waiting")
    answer(await gm.select(waiting, [controls(waiting)[-1]["options"][0]["value"]]))
    for command in ("character show", "digits odds", "wid odds", "help"):
        await table.do(ann, command)
    await table.do(ann, "character list", player=ann)
    await table.do(ann, "game log", character="Marah", file=True)
    await table.do(ann, "game log", whole_game=True)
    await table.do(ann, "game stats")
    await table.do(ann, "game stats", character="Marah", public=True)
    await ann.user.slash("waiting")
    await ann.autocomplete(table.channel, "character show", "character", "m")


async def mishaps(table):
    table.close_dms(table.cat)
    table.fail_sends(table.dan.user.dm_channel, 0, status=503, times=1)
    card = await table.challenge(table.cat, table.dan)
    await table.wait(10)
    table.env.backend.delete_message(table.channel.id, card.id)
    await table.tap(table.dan, table.dms(table.dan)[-1], "1")
    doomed = table.guild.create_text_channel("doomed")
    await table.call(table.ann, where=doomed)
    table.env.backend.delete_channel(doomed.id)
    await table.env.settle()


async def lateness(table):
    with patch("bot.delivery.acknowledging.LONG_QUEUE", 0):
        offer = await table.do(table.gm, "wid call", attribute="composure")
    assert (await table.gm.click(offer, label="Open the form")).modal


async def leaving(table):
    ann = table.ann
    await table.do(ann, "game notifications", dms=False)
    await table.call(ann, table.bob)
    await table.tap(ann, await table.do(ann, "game forget"), "Keep")
    await table.tap(ann, await table.do(ann, "game forget"), "Forget me")
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    await table.wait(31 * DAY)
    assert table.query("SELECT * FROM servers") == []
