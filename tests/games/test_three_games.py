"""A busy server: two games in one forum and a third over a category, with every ping and sheet."""

from tests.support.games import (
    FUMBLES,
    HITS,
    Pings,
    change,
    channel,
    end,
    form_party,
    game_at,
    post,
    start,
)
from tests.support.table import DAY, HOUR, MINUTE, labels, text


async def sheets(table):
    """Every sheet's strain, by its name and its player's."""
    users = table.env.backend.users
    rows = table.query("SELECT name, player_id, strain FROM characters")
    return {f"{users[player_id].name}'s {name}": strain for name, player_id, strain in rows}


async def test_three_games_share_a_server_and_never_touch_each_other(table):
    gm, ann, bob, cat, dan = table.gm, table.ann, table.bob, table.cat, table.dan
    eve, fay = table.join("eve"), table.join("fay")
    forum, category = table.guild.create_forum_channel("games"), table.guild.create_category("Keep")
    salt, salt_two, pepper = (post(table, forum, owner) for owner in (cat, cat, dan))
    hall = channel(table, category=category)
    crypt = table.thread(channel(table, category=category))
    pings = Pings(table, table.channel, salt, salt_two, pepper, hall, crypt)

    # Cat and Dan own forum posts, and have no Discord permission. Ann plays in both their games.
    await start(table, cat, "Salt", salt)
    await start(table, cat, "Salt", salt_two)
    peppers_card = await start(table, dan, "Pepper", pepper)
    await start(table, gm, "Keep", place=category)
    await table.create(ann, "Mara", where=salt)
    await table.create(bob, "Bo", where=salt)
    await table.create(ann, "Nell", where=pepper)
    await table.tap(eve, peppers_card, "Join")
    await table.create(dan, "Eda", player=eve, where=pepper)
    await table.create(fay, "Fen", where=hall)
    await change(table, cat, "game settings", salt, deadline="3d")
    assert pings() == [{"eve"}]
    assert await form_party(table, cat, salt_two) == ["ann", "bob"]
    assert await form_party(table, dan, pepper) == ["ann", "eve"]
    assert await form_party(table, gm, crypt) == ["fay"]

    # Each game calls a round. Ann is never asked who she is.
    salts_call = await table.call(ann, bob, by=cat, where=salt_two)
    peppers_call = await table.call(ann, eve, by=dan, where=pepper, deadline="3d")
    keeps_call = await table.call(fay, where=crypt)
    assert pings() == [{"ann", "bob"}, {"ann", "eve"}, {"fay"}]
    table.dice.next(*FUMBLES)
    await table.tap(ann, peppers_call, "Roll")
    table.dice.next(*HITS)
    await table.tap(bob, salts_call, "Roll")
    strain = {"ann's Mara": 0, "bob's Bo": 0, "ann's Nell": 4, "eve's Eda": 0, "fay's Fen": 0}
    assert (pings(), await sheets(table)) == ([], strain)

    # Salt pauses across its deadline and a restart. The other two go on.
    await table.wait(12 * HOUR)
    pause = await table.do(cat, "game pause", where=salt)
    await table.wait(12 * HOUR)
    assert sorted(pings(), key=sorted) == [{"eve"}, {"fay"}]
    await table.restart()
    await table.wait(DAY)
    assert sorted(pings(), key=sorted) == [{"dan"}, {"gm"}]
    table.dice.next(*FUMBLES)
    await table.wait(DAY)
    strain["eve's Eda"] = 4
    assert (pings(), await sheets(table)) == ([{"eve"}, {"dan"}], strain)
    await change(table, gm, "game excuse", crypt, player=fay)
    await table.wait(4 * DAY)
    assert (pings(), labels(keeps_call), "Roll" in labels(salts_call)) == ([], ["Details"], True)

    # Salt had 12 hours to its reminder, and two and a half days to its deadline.
    await table.tap(cat, pause, "Resume")
    await table.wait(12 * HOUR - MINUTE)
    assert pings() == []
    await table.wait(MINUTE)
    assert pings() == [{"ann"}]
    await table.wait(DAY)
    assert pings() == [{"cat"}]
    table.dice.next(1, 1, 1, 4)
    await table.wait(DAY)
    strain["ann's Mara"] = 3
    assert (pings(), await sheets(table)) == ([{"ann"}, {"cat"}], strain)

    # Each GM has only their own game's sheets.
    await table.refuse(cat, "wid strain", set=0, character="Nell", where=salt)
    await table.refuse(dan, "wid strain", set=0, character="Mara", where=pepper)
    await change(table, dan, "wid strain", pepper, remove=1, character="Nell")
    strain["ann's Nell"] = 3
    assert (pings(), await sheets(table)) == ([{"ann"}], strain)

    # Pepper ends in mid-round, while Salt's next round is open.
    salts_call = await table.tap(cat, table.last(salt_two), "Again")
    peppers_call = await table.tap(dan, table.saying("succeeded", pepper)[-1], "Again")
    assert pings() == [{"ann", "bob"}, {"ann", "eve"}]
    await end(table, dan, pepper)
    assert [await game_at(table, each) for each in (salt, pepper, crypt)] == ["Salt", None, "Keep"]
    assert labels(peppers_call) == []
    for who in (ann, bob):
        table.dice.next(*FUMBLES)
        await table.tap(who, salts_call, "Roll")
    await table.wait(9 * DAY)
    strain |= {"ann's Mara": 7, "bob's Bo": 4}
    assert (pings(), await sheets(table)) == ([{"cat"}], strain)
    assert "Nell" in text(await table.do(ann, "game log", where=pepper))
    assert [table.dms(each) for each in (gm, ann, bob, cat, dan, eve, fay)] == [[]] * 7
