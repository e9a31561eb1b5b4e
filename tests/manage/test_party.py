"""Joining and leaving, the party form, a game's status, and its settings."""

import pytest

from tests.support.games import (
    FUMBLES,
    Pings,
    bring_in,
    change,
    channel,
    end,
    form_party,
    own_game,
    pick,
    start,
    status,
)
from tests.support.table import DAY, HOUR, id_of, labels, text


@pytest.fixture
async def card(table):
    """The card of a game in the tavern, which Cat runs with no Discord permission."""
    card = await start(table, table.gm, "Salt")
    await change(table, table.gm, "game edit", add_gm=table.cat, remove_gm=table.gm)
    return card


async def leave(table, who):
    return await table.tap(who, await table.do(who, "game status"), "Leave")


async def test_join_needs_no_character_and_works_once(table, card):
    joined = await table.tap(table.ann, card, "Join")

    assert (text(joined), table.pinged(joined)) == (f"👋 {table.ann.mention} joined Salt.", set())
    assert await form_party(table, table.cat) == ["ann"]
    assert "already in" in await table.refused(table.ann.click(card, label="Join"))


async def test_join_brings_a_sheet_that_is_in_no_named_game_and_says_so(table, card):
    await table.create(table.ann, "Mara", where=channel(table))

    assert "with Mara" in text(await table.tap(table.ann, card, "Join"))
    await change(table, table.cat, "wid strain", add=1, character="Mara")


async def test_join_asks_before_it_brings_another_games_sheet(table, card):
    await table.create(table.ann, "Mara", where=await own_game(table, table.dan, "Dan's"))

    (question,) = (await table.ann.click(card, label="Join")).followups

    assert question.ephemeral
    await table.refuse(table.cat, "wid strain", add=1, character="Mara")
    assert "brought Mara into Salt" in text(await bring_in(table, table.ann, question))
    await change(table, table.cat, "wid strain", add=1, character="Mara")


async def test_join_asks_which_of_several(table, card):
    for name in ("Mara", "Nell"):
        await table.create(table.ann, name, where=channel(table))
    await table.tap(table.ann, card, "Join")

    await pick(table.ann, await table.tap(table.ann, card, "Join"), "Nell")

    assert "Nell tests" in text(await table.roll(table.ann))
    await table.refuse(table.cat, "wid strain", add=1, character="Mara")


async def test_joining_from_a_card_outside_the_game_changes_nobody_there(table):
    room = channel(table)
    card = await start(table, table.gm, "Salt", place=room)
    await table.create(table.ann, "Mara")
    await table.tap(table.ann, card, "Join")

    assert "Mara tests" in text(await table.roll(table.ann, where=room))
    assert "Mara tests" in text(await table.roll(table.ann))


async def test_an_ended_games_buttons_say_so(table, card):
    shown = await table.do(table.ann, "game status", public=True)
    await end(table, table.cat)

    for label in ("Join", "Leave"):
        assert "has ended" in await table.refused(table.ann.click(shown, label=label))


async def test_leave_takes_the_sheet_out_but_not_while_a_call_waits(table, card):
    ann = table.ann
    await table.create(ann, "Mara")
    call = await table.call(ann, by=table.cat)
    shown = await table.do(ann, "game status")
    assert "`/waiting`" in await table.refused(ann.click(shown, label="Leave"))
    await table.tap(ann, call, "Roll")
    offer = await table.do(ann, "wid assist", player=table.bob)

    leave = id_of(shown, "Leave")
    assert "left Salt, taking Mara" in text(await table.tap(ann, shown, "Leave"))

    assert (await form_party(table, table.cat), labels(offer)) == ([], [])
    await table.refuse(table.cat, "wid strain", add=1, character="Mara")
    await table.refused(table.stale(ann, shown, leave))
    question = await table.do(ann, "wid test", attribute="composure")
    await bring_in(table, ann, question)
    assert await form_party(table, table.cat) == ["ann"]


async def test_the_servers_own_party_is_those_with_a_sheet_and_has_join_and_leave(table):
    await table.create(table.ann, "Mara", where=channel(table))
    await table.tap(table.bob, await table.do(table.bob, "game status"), "Join")
    assert await form_party(table, table.gm) == ["ann", "bob"]

    await leave(table, table.ann)

    assert await form_party(table, table.gm) == ["bob"]
    assert "Mara tests" in text(await table.roll(table.ann))


async def test_a_gm_who_only_keeps_a_sheet_is_not_in_the_party_until_they_join(table):
    await table.create(table.ann, "Mara")
    await change(table, table.gm, "character edit", character="Mara", player=table.gm)
    assert await form_party(table, table.gm) == []

    joined = await table.tap(table.gm, await table.do(table.gm, "game status"), "Join")

    assert "joined" in text(joined)
    assert await form_party(table, table.gm) == ["gm"]


async def test_a_removed_player_is_excused_everywhere_and_leaves_their_sheet(table, card):
    ann, bob, cat = table.ann, table.bob, table.cat
    for who, name in ((ann, "Mara"), (bob, "Bo")):
        await table.create(who, name)
    scene = table.thread()
    calls = [await table.call(ann, bob, by=cat), await table.call(ann, by=bob, where=scene)]
    duel = await table.challenge(by=cat)
    outside = await table.call(ann, where=channel(table))

    assert "out of the party" in await change(table, cat, "game edit", remove_player=ann)

    assert all("excused" in text(each) for each in calls)
    assert (labels(duel), "Roll" in labels(outside)) == ([], True)
    assert (await form_party(table, cat), await table.strain("Mara")) == (["bob"], 0)
    await change(table, cat, "character edit", character="Mara", player=table.dan)
    assert "Mara tests" in text(await table.roll(table.dan))


async def test_nobody_is_promised_a_hand_over_that_is_then_refused(table, card):
    await table.create(table.ann, "Mara", where=channel(table))
    await table.tap(table.ann, card, "Join")

    removal = await change(table, table.cat, "game edit", remove_player=table.ann)

    await table.refuse(table.cat, "character edit", character="Mara", player=table.dan)
    assert "played only in this game" in removal


async def test_the_form_opens_with_the_gms_party_else_ones_own_else_the_games(table, card):
    ann, bob, cat, dan = table.ann, table.bob, table.cat, table.dan
    for who in (ann, bob, dan):
        await table.tap(who, card, "Join")
    assert await form_party(table, ann) == ["ann", "bob", "dan"]

    await table.call(bob, by=ann)
    assert await form_party(table, ann) == ["bob"]
    assert await form_party(table, cat) == ["ann", "bob", "dan"]

    await table.call(dan, ann, by=cat)
    await table.call(bob, by=ann)
    for who in (cat, table.gm, ann):
        assert await form_party(table, who) == ["dan", "ann"]
    assert await form_party(table, cat, table.thread()) == ["ann", "bob", "dan"]


async def test_a_party_that_does_not_fit_leaves_the_form_empty(table, card):
    players = [table.join(f"player{at}") for at in range(11)]
    for who in players:
        await table.tap(who, card, "Join")
    assert await form_party(table, table.cat) == []

    await change(table, players[0], "game away")
    assert len(await form_party(table, table.cat)) == 10


async def test_status_is_the_whole_game_on_one_screen(table, card):
    ann, bob, cat = table.ann, table.bob, table.cat
    await table.create(ann, "Mara")
    await table.arm(ann, "Mara", points=10)
    await table.do(ann, "digits points", remove=3)
    await table.do(ann, "wid wound add", text="Limp")
    await table.roll(ann, *FUMBLES)
    await table.tap(bob, card, "Join")
    await table.do(bob, "game away")
    await table.do(cat, "counter add", name="Ogre", total=20)
    call = await table.call(ann, bob, by=cat, deadline="2d")

    shown = await table.do(table.dan, "game status")

    assert (shown.ephemeral, labels(shown)) == (True, ["Join"])
    for words in (
        f"GMs: {cat.mention}",
        f"Mara · {ann.mention} (ann)",
        "Strain: 4 · Points: 7/10 · Wounds: Limp",
        "Ogre: 20/20",
        f"/{call.id})",
        f"waits on {ann.mention} (ann) and {bob.mention} (bob) 🌙 away",
    ):
        assert words in text(shown)
    assert labels(await table.do(ann, "game status")) == ["Leave"]

    public = await table.do(cat, "game status", public=True)
    assert (public.ephemeral, table.pinged(public)) == (False, set())
    assert labels(public) == ["Join", "Leave"]


async def test_only_a_gms_private_status_shows_a_hidden_counter(table, card):
    await table.do(table.cat, "counter add", name="Lurker", total=4321, hidden=True)

    assert "Lurker: 4321/4321" in await status(table, table.cat)
    assert "Lurker" not in await status(table, table.ann)
    assert "Lurker" not in await status(table, table.cat, public=True)


async def test_status_shows_nothing_from_a_place_that_its_reader_may_not_see(table, card):
    secret, whispers = channel(table, hidden_from=table.ann), table.thread(private=True)
    await change(table, table.gm, "game edit", add_place=secret)
    for where in (table.thread(), secret, whispers):
        await table.call(table.bob, where=where)

    async def numbers(who, where=None, **options):
        shown = await status(table, who, where, **options)
        return [number for number in (1, 2, 3) if f"#{number} " in shown]

    assert await numbers(table.ann) == [1]
    assert await numbers(table.gm) == [1, 2]
    assert await numbers(table.gm, public=True) == [1]
    assert await numbers(table.gm, secret, public=True) == [2]
    assert await numbers(table.gm, whispers) == [1, 2, 3]
    assert "Open here" in await status(table, public=True)


async def test_tables_that_share_the_servers_own_game_do_not_see_each_others_counters(table):
    secret = channel(table, hidden_from=table.ann)
    await table.do(table.gm, "counter add", name="Traitor", total=5, where=secret)
    await table.do(table.gm, "counter add", name="Ogre", total=20, where=table.thread())
    await table.create(table.ann, "Mara")
    await table.tap(table.gm, await table.call(table.ann), "Resolve now")

    summary = text(table.last())
    for shown in (summary, await status(table, table.ann), await status(table, public=True)):
        assert ("Ogre" in shown, "Traitor" in shown) == (True, False)
    assert "Traitor" in await status(table, table.bob)


async def test_the_largest_status_still_shows_every_part(table, card):
    players = [table.join(f"{at:_<32}") for at in range(13)]
    for at, who in enumerate(players):
        await table.arm(who, f"{at:_<64}", points=9999)
        await table.do(who, "wid wound add", text="*" * 100)
        await table.do(who, "game away", duration="9d")
    for name, count in (("a", 12), ("b", 12), ("c", 1)):
        await table.do(table.cat, "counter add", name=f"{name:_<60}", total=9999, count=count)
    for _ in range(7):
        await table.call(*players[:10], by=table.cat, deadline="2d")

    shown = await status(table, table.cat)

    assert "more than one message can hold" not in shown
    assert ("Counters" in shown, "Open" in shown) == (True, True)
    assert shown.count("9999/9999") > 10


async def test_a_game_has_its_own_settings_and_the_rest_follow_the_servers(table, card):
    outside = channel(table)
    said = await change(table, table.cat, "game settings", deadline="2h", strain_alert=3)
    assert ("of Salt" in said, "Deadline: off → 2 hours" in said) == (True, True)
    await change(table, table.gm, "game settings", outside, deadline="5d", remind_after="3h")

    read = await table.do(table.ann, "game settings")
    assert read.ephemeral
    assert "Remind after: 3 hours\nDeadline: 2 hours (the server's is 5 days)" in text(read)
    here, there = await table.challenge(), await table.challenge(where=outside)
    await table.wait(2 * HOUR)
    assert (bool(labels(here)), bool(labels(there))) == (False, True)

    await change(table, table.cat, "game settings", deadline="off")
    assert "Deadline" not in text(await table.challenge())
    assert "off → 5 days" in await change(table, table.cat, "game settings", reset=True)


async def test_the_gm_role_is_always_the_servers(table, card):
    role = table.guild.create_role("Keeper")

    refusal = await table.refuse(table.cat, "game settings", gm_role=role, deadline="1d")

    assert ("Manage Server" in refusal, "`gm_role`" in refusal) == (True, True)
    await change(table, table.gm, "game settings", gm_role=role)
    assert role.mention in text(await table.do(table.ann, "game settings", where=channel(table)))


async def test_a_change_says_that_open_calls_keep_the_old_value_and_they_do(table):
    role = table.guild.create_role("Keeper")
    await table.do(table.gm, "game settings", gm_role=role, deadline="2d")
    card = await table.challenge()

    assert "keep the old" in await change(table, table.gm, "game settings", deadline="1h")

    await table.wait(DAY)
    assert labels(card)
    keeper = table.join("keeper", roles=[role])
    assert "Deadline: 1 hour" in text(await table.do(keeper, "game settings"))


async def test_a_strain_alert_outside_a_call_reaches_the_games_gms(table, card):
    await table.do(table.cat, "game settings", strain_alert=4)
    await table.create(table.ann, "Mara")
    pings = Pings(table)

    await table.roll(table.ann, *FUMBLES)
    await table.roll(table.ann, *FUMBLES)

    assert pings() == [{"cat"}]


@pytest.mark.parametrize("command", ["wid strain", "digits points"])
async def test_the_form_for_a_rest_opens_with_the_whole_party(table, command):
    for player, name in ((table.ann, "Mara"), (table.bob, "Bo"), (table.cat, "Cy")):
        await table.create(player, name)
    await table.call(table.ann)
    await table.do(table.cat, "game away")
    form = await table.gm.slash(table.channel, command, remove=1, party=True)
    ticked = form.modal["components"][0]["component"]["default_values"]
    assert {int(each["id"]) for each in ticked} == {table.ann.id, table.bob.id, table.cat.id}
