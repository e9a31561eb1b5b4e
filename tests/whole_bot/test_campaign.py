"""Three weeks of play by post, in a forum post."""

from tests.support.table import DAY, HOUR, MINUTE, text


async def test_a_three_week_campaign(table):
    gm, ann, bob, cat, dan = table.gm, table.ann, table.bob, table.cat, table.dan
    post = table.channel = table.thread(table.guild.create_forum_channel("campaigns"))
    started, heard = table.env.now(), set()

    def alerts():
        """Who was mentioned since last asked, and on which day."""
        fresh = [each for each in table.messages(post) if each.id not in heard]
        heard.update(each.id for each in fresh)
        return [
            ((each.message.created_at - started).days, *sorted(table.pinged(each)))
            for each in fresh
            if table.pinged(each)
        ]

    async def rolls(who, card, *faces):
        table.dice.next(*faces)
        return await table.tap(who, card, "Roll")

    await table.do(gm, "game settings", deadline="3d")
    for who, name in ((ann, "Mara"), (bob, "Bo"), (cat, "Cy"), (dan, "Dee")):
        await table.create(who, name, item="Rope")
    assert alerts() == []

    # Week one: everyone answers, Dan after a reminder.
    cliff = await table.call(ann, bob, cat, dan, reason="The cliff")
    await rolls(ann, cliff, 2, 2, 3, 5)  # #2: 3 strain
    await table.wait(5 * HOUR)
    await ann.select(await table.tap(ann, cliff, "Assist"), [str(bob.id)])
    await rolls(bob, cliff, 1, 2, 4, 4, 6)  # #3: none, and 1 for Mara
    await table.tap(cat, await rolls(cat, cliff, 1, 4, 4, 4), "Rope: 4→5, success")  # #4: 1
    await table.wait(2 * DAY)
    await rolls(dan, cliff, 1, 1, 4, 4)  # #5: 2
    await table.wait(10 * MINUTE)  # for Dee's rope
    assert alerts() == [
        (0, "ann", "bob", "cat", "dan"),
        (0, "bob"),  # the offer
        (0, "ann"),  # its cost
        (1, "dan"),
        (2, "gm"),  # that Dan has stalled it
        (2, "gm"),  # the summary
    ]

    # Week two: Dan vanishes, and four days without the bot put the deadline off.
    await table.wait(5 * DAY)
    ghost = await table.call(ann, bob, cat, dan, attribute="composure")
    table.guild.remove_member(dan)
    await rolls(ann, ghost, 5, 6, 1, 3)  # #7: none
    await rolls(bob, ghost, 1, 2, 3, 4)  # #8: 2
    await table.wait(DAY + HOUR)
    table.dice.next(1, 1, 3, 5, 2, 3, 3, 3)  # #9: 2 for Cy. #10: 1 for Dee
    await table.restart(down_for=4 * DAY)
    await table.wait(2 * DAY - HOUR)
    assert alerts() == [
        (7, "ann", "bob", "cat", "dan"),
        (8, "cat", "dan"),
        (13, "gm"),  # that they have stalled it
        (14, "cat"),
        (14, "dan"),
        (14, "gm"),
    ]

    # Week three: the GM puts two things right, and the party rests.
    await table.wait(DAY + HOUR)
    await table.do(gm, "wid amend", number=8, harmless=True)
    await table.do(gm, "game void", number=3)
    await rolls(bob, cliff, 1, 1, 1, 6)  # #11: 3
    await table.wait(5 * DAY)
    form = await gm.slash(post, "wid strain", remove=1, party=True, reason="Camp")
    await gm.submit_modal(form, {"party": [ann, bob, cat]})
    await table.wait(DAY)
    assert alerts() == [(15, "bob"), (15, "ann", "bob"), (15, "gm"), (20, "ann", "bob", "cat")]

    sheets = {name: await table.strain(name) for name in ("Mara", "Bo", "Cy", "Dee")}
    assert sheets == {"Mara": 2, "Bo": 2, "Cy": 2, "Dee": 3}
    assert "Nothing" in text(await table.do(gm, "waiting"))
    assert (table.env.now() - started).days == 21
