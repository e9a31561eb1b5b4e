"""Starting, changing and ending a game, and the places that it holds."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.games import (
    FUMBLES,
    Pings,
    change,
    channel,
    delete,
    end,
    game_at,
    move,
    own_game,
    post,
    start,
    status,
)
from tests.support.table import DAY, answer, labels, number_of, text


@pytest.fixture
def forum(table):
    return table.guild.create_forum_channel("forum")


@pytest.fixture
def category(table):
    return table.guild.create_category("Campaign")


async def test_a_place_is_its_threads_game_else_its_channels_else_its_categorys(table, category):
    room, plain = channel(table, category=category), channel(table, category=category)
    scene = table.thread(room)
    await start(table, table.gm, "Thread", place=scene)
    await start(table, table.gm, "Category", place=category)
    await start(table, table.gm, "Channel", room)

    places = scene, table.thread(room), room, plain, table.thread(plain), table.channel
    games = ["Thread", "Channel", "Channel", "Category", "Category", None]
    assert [await game_at(table, each) for each in places] == games


async def test_a_games_card_stays_true(table, forum):
    card = await start(table, table.gm, "Salt")
    assert (labels(card), table.pinged(card)) == (["Join"], set())

    await start(table, table.gm, "SALT", place=forum)
    said = await change(table, table.gm, "game edit", name="Marsh", add_gm=table.cat)

    assert "Salt → Marsh" in said
    assert f"Marsh, run by {table.gm.mention} and {table.cat.mention}" in text(card)
    assert forum.mention in text(card)

    await delete(table, forum)
    await table.tap(table.cat, await table.do(table.cat, "game forget"), "Forget me")
    assert (forum.mention in text(card), table.cat.mention in text(card)) == (False, False)

    await end(table, table.gm)
    assert ("has ended" in text(card), labels(card)) == (True, [])


async def test_who_may_start_a_game(table, forum):
    ann, cat = table.ann, table.cat
    cats = channel(table, moderator=cat)

    for who, where in ((ann, table.channel), (ann, post(table, forum, cat)), (cat, table.channel)):
        refusal = await table.refuse(who, "game start", name="No", where=where)
        assert "Manage Messages" in refusal
        assert "`/game edit add_gm`" in refusal
    await table.refuse(ann, "game start", name="No", place=forum, where=post(table, forum, ann))
    await table.refuse(cat, "game start", name="No", place=table.channel, where=cats)

    await start(table, cat, "Moderated", place=cats)
    await start(table, ann, "Posted", place=post(table, forum, ann))
    await start(table, ann, "Threaded", post(table, table.channel, ann))


async def test_a_gm_role_takes_the_thread_owners_right_away(table, forum):
    role = table.guild.create_role("Keeper")
    await table.do(table.gm, "game settings", gm_role=role)

    theirs = post(table, forum, table.ann)
    assert "of your own" not in await table.refuse(table.ann, "game start", name="A", where=theirs)
    await start(table, table.join("keeper", roles=[role]), "B", place=forum)


async def test_inside_a_named_game_only_its_gms_start_or_add(table, forum):
    await own_game(table, table.ann, "Ann's")
    await start(table, table.gm, "Salt", place=forum)
    theirs = post(table, forum, table.ann)

    for name in ("New", "Ann's"):
        assert "inside Salt" in await table.refuse(table.ann, "game start", name=name, where=theirs)

    await change(table, table.gm, "game edit", theirs, add_gm=table.ann)
    await start(table, table.ann, "Ann's", theirs)
    assert await game_at(table, theirs) == "Ann's"


async def test_a_place_that_is_already_held_is_refused(table):
    await start(table, table.gm, "Salt")
    other = await own_game(table, table.ann, "Ann's")

    for command, options in (
        ("game start", {"name": "New", "place": other}),
        ("game start", {"name": "Salt", "place": other}),
        ("game edit", {"add_place": other}),
    ):
        refusal = await table.refuse(table.gm, command, **options)
        assert "belongs to Ann's" in refusal
        assert "remove_place" in refusal
    again = await table.refuse(table.gm, "game start", name="Salt")
    assert ("already" in again, "remove_place" in again) == (True, False)


async def test_a_place_or_member_of_another_server_is_refused(table, monkeypatch):
    elsewhere = table.env.create_guild("Elsewhere")
    foreign, stranger = elsewhere.create_text_channel("far"), table.env.create_user("stranger")
    await start(table, table.gm, "Salt")

    assert "isn't in this server" in await table.refuse(table.gm, "game edit", add_gm=stranger)
    # SimCord, like Discord's picker, offers only the server's own channels.
    foreign.guild = table.guild
    monkeypatch.setattr("simcord.builders._require_handle", lambda *_, **__: None)
    monkeypatch.setattr("simcord.interactions.channel_accessible", lambda *_: True)
    elsewhere.add_member(table.gm.user)
    assert "this server" in await table.refuse(table.gm, "game edit", add_place=foreign)


@pytest.mark.parametrize(
    ("command", "options", "advice"),
    [
        ("game edit", {}, "Fill in"),
        ("game edit", {"name": "ann’s"}, "Choose another name"),
        ("game edit", {"name": "Salt"}, "Give another"),
        ("game edit", {"name": "\u200b"}, "blank"),
        ("game edit", {"name": "x" * 65}, "at most 64"),
        ("game edit", {"add_gm": "bot"}, "is a bot"),
        ("game edit", {"add_gm": "gm"}, "already a GM"),
        ("game edit", {"remove_gm": "bob"}, "not added as a GM"),
        ("game edit", {"remove_player": "bob"}, "`/game status`"),
        ("game edit", {"remove_place": "channel"}, "only place"),
        ("game edit", {"name": "Good", "remove_gm": "bob"}, "not added as a GM"),
        ("game pause", {"duration": "a while"}, "Try `90m`"),
        ("game pause", {"duration": "91 days"}, "90 days"),
        ("game pause", {"duration": "off"}, "isn't paused"),
        ("game away", {"duration": "3"}, "Add a unit"),
        ("game away", {"duration": "91 days"}, "90 days"),
        ("game away", {"duration": "off"}, "aren't away"),
        ("game excuse", {"player": "bob"}, "`/game status`"),
        ("game excuse", {"player": "bob", "number": 2**53 - 1}, "`/game status`"),
    ],
)
async def test_bad_input_is_refused_with_advice(table, command, options, advice):
    await own_game(table, table.ann, "Ann's")
    await start(table, table.gm, "Salt")
    named = {"add_gm", "remove_gm", "remove_player", "remove_place", "player"}
    given = {key: getattr(table, each) if key in named else each for key, each in options.items()}

    assert advice in await table.refuse(table.gm, command, **given)


async def test_a_name_is_taken_until_its_game_ends(table, forum):
    anns, bobs = await own_game(table, table.ann, "Salt"), post(table, forum, table.bob)

    assert "another name" in await table.refuse(table.bob, "game start", name="salt", where=bobs)
    await end(table, table.ann, anns)
    await start(table, table.bob, "salt", bobs)


async def test_a_games_name_stays_text(table):
    card = await start(table, table.gm, "@everyone {x} **")
    held = await table.refuse(table.gm, "game start", name="Other")

    assert ("@everyone" in card.content, "@everyone" in held) == (False, False)


async def test_the_servers_own_game_has_no_name_places_or_end(table, forum):
    for options in ({"name": "Ours"}, {"add_place": forum}, {"remove_place": forum}):
        assert "`/game start`" in await table.refuse(table.gm, "game edit", **options)
    assert "never ends" in await table.refuse(table.gm, "game end")


async def test_adding_a_gm_to_the_servers_own_game_needs_manage_server(table):
    await table.create(table.ann, "Mara")
    await table.roll(table.ann, *FUMBLES)
    await table.do(table.gm, "game settings", remind_after="off")
    card = await table.call(table.ann, by=table.cat)
    offer = await table.do(table.ann, "wid assist", player=table.bob)
    way = "Someone with Manage Server can make you a GM with `/game edit add_gm`"
    assert way in await table.refuse(table.cat, "game void", number=1)
    assert way in await table.refuse(table.cat, "game pause")
    assert way in await table.refuse(table.cat, "counter add", name="Ogre", total=5)
    assert way in await table.refused(table.cat.click(card, label="Resolve now"))
    assert way in await table.refused(table.cat.click(offer, label="Withdraw"))

    await change(table, table.gm, "game edit", add_gm=table.cat)

    await table.do(table.cat, "game void", where=channel(table), number=1)
    assert await table.strain("Mara") == 0
    assert "Manage Server" in await table.refuse(table.cat, "game edit", add_gm=table.dan)
    await change(table, table.gm, "game edit", remove_gm=table.cat)
    await table.refuse(table.cat, "wid strain", add=1, character="Mara")


async def test_a_game_outlives_its_gms(table):
    where = await own_game(table, table.cat, "Salt")
    await change(table, table.cat, "game edit", where, remove_gm=table.cat)

    assert "Its GMs are the server's" in await status(table, where=where)
    await table.refuse(table.cat, "game pause", where=where)
    await change(table, table.gm, "game edit", where, add_gm=table.dan)
    await change(table, table.dan, "game pause", where)


async def test_a_game_has_at_most_10_gms(table):
    await start(table, table.gm, "Salt")
    for at in range(9):
        await change(table, table.gm, "game edit", add_gm=table.join(f"helper{at}"))

    refusal = await table.refuse(table.gm, "game edit", add_gm=table.ann)

    assert ("at most 10 GMs" in refusal, "remove_gm" in refusal) == (True, True)


def fill(table, count, statement):
    """Store `count` rows, numbered as `n`, that would take too long to play."""
    numbers = f"WITH RECURSIVE up(n) AS (SELECT 1 UNION SELECT n + 1 FROM up WHERE n < {count})"
    with closing(sqlite3.connect(table.database)) as connection, connection:
        connection.execute(f"{numbers} {statement} FROM up")


async def test_a_game_has_at_most_250_places(table):
    card = await start(table, table.gm, "Salt")
    fill(table, 248, "INSERT INTO places SELECT n, (SELECT game_id FROM places), n, 0")
    await start(table, table.gm, "Salt", channel(table))

    refusal = await table.refuse(table.gm, "game edit", add_place=channel(table))

    assert ("at most 250 places" in refusal, "remove_place" in refusal) == (True, True)
    assert len(card.content) < 500


async def test_a_server_has_at_most_1000_games(table):
    await start(table, table.gm, "Salt")
    games = "INSERT INTO games (id, guild_id, name, name_key)"
    fill(table, 998, f"{games} SELECT n, {table.guild.id}, n, n")
    await start(table, table.gm, "Last", channel(table))
    room = channel(table)

    assert "at most 1,000" in await table.refuse(table.gm, "game start", name="More", where=room)
    await end(table, table.gm)
    await start(table, table.gm, "More", room)


async def test_a_thread_owner_starts_at_most_10_games(table, forum):
    ann, posts = table.ann, [post(table, forum, table.ann) for _ in range(12)]
    for at in range(10):
        await start(table, ann, f"Game {at}", posts[at])
    await delete(table, posts[3])

    refusal = await table.refuse(ann, "game start", name="More", where=posts[10])

    assert "at most 10 games" in refusal
    assert "Game 3" in refusal  # nothing else tells her the name of a game that has no place
    await start(table, ann, "Game 3", posts[10])
    await end(table, ann, posts[10])
    await start(table, ann, "More", posts[11])


async def test_a_place_that_is_removed_leaves_its_past_and_its_calls_with_the_game(table):
    await start(table, table.gm, "Salt")
    annex = channel(table)
    await change(table, table.gm, "game edit", add_place=annex, add_gm=table.cat)
    await table.create(table.ann, "Mara", where=annex)
    card = await table.call(table.ann, by=table.cat, where=annex)

    await change(table, table.cat, "game edit", remove_place=annex)

    assert await game_at(table, annex) is None
    result = await table.tap(table.ann, card, "Roll")
    await table.do(table.cat, "game void", number=number_of(result))
    assert "voided" in text(result).lower()


@pytest.mark.parametrize("doomed", ["thread", "channel", "category"])
async def test_deleting_a_games_place_loses_no_sheet_or_result(table, category, doomed):
    room = channel(table, category=category)
    scene = table.thread(room)
    place = {"thread": scene, "channel": room, "category": category}[doomed]
    await start(table, table.gm, "Salt", place=place)
    await change(table, table.gm, "game edit", scene, add_gm=table.cat)
    await table.create(table.ann, "Mara", where=scene)
    await table.roll(table.ann, *FUMBLES, where=scene)

    await delete(table, place)

    fresh = post(table, table.channel, table.cat)
    await start(table, table.cat, "Salt", fresh)
    assert "Strain: 4" in await status(table, where=fresh)
    await table.do(table.cat, "game void", number=1, where=fresh)
    assert await table.strain("Mara") == 0


async def test_a_channel_that_moves_changes_game_and_takes_nothing_along(table, category):
    other, room = table.guild.create_category("Other"), channel(table, category=category)
    for name, place, gm in (("Salt", category, table.cat), ("Pepper", other, table.dan)):
        await start(table, table.gm, name, place=place)
        await change(table, table.gm, "game edit", channel(table, category=place), add_gm=gm)
    await table.create(table.ann, "Mara", where=room)
    await table.roll(table.ann, *FUMBLES, where=room)
    card = await table.call(table.ann, by=table.cat, where=room)

    await move(table, room, other)

    assert await game_at(table, table.thread(room)) == "Pepper"
    assert "or game" in await table.refuse(table.dan, "game void", number=1, where=room)
    await table.refused(table.dan.click(card, label="Cancel"))
    assert "Mara tests" in text(await table.tap(table.ann, card, "Roll"))
    await table.refuse(table.dan, "wid strain", add=1, character="Mara", where=room)
    await change(table, table.cat, "game void", room, number=1)


async def test_ending_a_game_cancels_what_is_open_and_keeps_the_rest(table):
    ann, cat = table.ann, table.cat
    where = await own_game(table, cat, "Salt")
    await table.create(ann, "Mara", where=where)
    await table.roll(ann, *FUMBLES, where=where)
    cards = [
        await table.call(ann, by=cat, where=where, deadline="2d"),
        await table.challenge(by=cat, where=where),
        await table.do(ann, "wid assist", player=table.bob, where=where),
        await table.do(cat, "game pause", duration="1d", where=where),
        *table.dms(table.bob),
    ]
    await table.do(table.bob, "game away", duration="1d", where=where)
    question = await table.do(cat, "game end", where=where)
    assert (question.ephemeral, await game_at(table, where)) == (True, "Salt")
    second, pings = await table.do(cat, "game end", where=where), Pings(table, where)

    handed = await cat.click(question, label="End game")

    private = [each for each in (answer(handed), *handed.followups) if each.ephemeral]
    files = [table.env.backend.cdn.get(file.url) for each in private for file in each.attachments]
    assert any(b"Mara" in each for each in files)
    assert [labels(each) for each in cards] == [[]] * 5
    assert (await game_at(table, where), await table.strain("Mara")) == (None, 4)
    assert "#1" in text(await table.do(ann, "game log", where=where))
    assert "already ended" in await table.refused(cat.click(second, label="End game"))
    await table.refuse(cat, "wid strain", add=1, character="Mara", where=where)
    said = table.public_ids()
    await table.wait(3 * DAY)
    assert (pings(), table.public_ids()) == ([], said)


async def hint_after(table, who, where, command="wid call", **options):
    called = await who.slash(where, command, **options or {"player": table.ann})
    if called.modal:
        called = await who.submit_modal(called, {"party": [table.ann]})
    assert not answer(called).ephemeral
    return "".join(text(each) for each in called.followups if each.ephemeral)


async def test_a_gm_who_calls_in_a_stray_post_is_told_how_to_add_it(table, forum):
    cat, ann = table.cat, table.ann
    first, stray = post(table, forum, cat), post(table, forum, cat)
    assert not await hint_after(table, cat, stray)
    await start(table, cat, "Salt", first)

    for command, options in (
        ("wid call", {"player": ann}),
        ("wid call", {"attribute": "composure"}),
        ("digits call", {"player": ann, "rating": 3}),
        ("digits call", {"rating": 3}),
        ("digits challenge", {"attacker": ann, "rating": 3}),
    ):
        hint = await hint_after(table, cat, stray, command, **options)
        assert ("isn't part of Salt" in hint, "`/game start`" in hint) == (True, True)

    another_forum = table.guild.create_forum_channel("another")
    for where in (first, post(table, forum, table.bob), post(table, another_forum, cat)):
        assert not await hint_after(table, cat, where)
    await start(table, cat, "Salt", stray)
    assert not await hint_after(table, cat, stray)


async def test_the_hint_does_not_suggest_what_would_be_refused(table, forum):
    await start(table, table.cat, "Salt", post(table, forum, table.cat))
    await table.do(table.gm, "game settings", gm_role=table.guild.create_role("Keeper"))

    hint = await hint_after(table, table.cat, post(table, forum, table.cat), player=table.cat)

    assert "ask a GM of the server" in hint


@pytest.fixture
async def everything(table, forum):
    """Cat has left a mark in every table that games added."""
    cat, ann = table.cat, table.ann
    where = await own_game(table, cat, "Salt")
    await change(table, cat, "game edit", where, add_gm=table.dan)
    await change(table, cat, "game settings", where, strain_alert=1)
    await table.create(ann, "Mara", where=where)
    await table.roll(ann, *FUMBLES, where=where)
    await change(table, cat, "character create", where, name="Cy", points=5)
    await change(table, cat, "digits points", where, remove=1)
    await change(table, cat, "counter add", where, name="Ogre", total=9)
    await change(table, cat, "counter change", where, name="Ogre", remove=1)
    await table.call(cat, ann, by=table.dan, where=where)
    await table.call(ann, by=cat)
    await change(table, table.dan, "game away", where, duration="80d")
    await change(table, ann, "game away", where)
    await table.wait(2 * DAY)
    await change(table, cat, "game away", where, duration="80d")
    await change(table, cat, "game pause", where, duration="80d")
    return where


async def test_forget_takes_a_person_out_of_every_game(table, everything):
    cat = table.cat

    await table.tap(cat, await table.do(cat, "game forget"), "Forget me")

    assert [line for line in table.dump() if str(cat.id) in line or "'cat'" in line] == []
    assert table.query("SELECT count(*) FROM timers WHERE kind = 'come_back'") == [(1,)]
    assert table.query("SELECT count(DISTINCT owner_id) FROM ledger WHERE tally = 'points'") == [
        (1,)
    ]
    shown = await status(table, where=everything)
    assert ("Ogre: 8/9" in shown, "Cy" in shown) == (True, False)


async def test_the_purge_empties_every_table(table, everything):
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    await table.wait(30 * DAY + 1)

    names = [name for (name,) in table.query("SELECT name FROM sqlite_master WHERE type = 'table'")]
    left = {name for name in names if table.query(f"SELECT 1 FROM {name}")}
    assert left == {"notes", "sqlite_sequence", "timers"}
    assert table.query("SELECT kind FROM timers") == [("back_up",)]
