"""The bot never guesses who plays, and nobody else's act changes whom a player plays."""

import pytest

from tests.support.games import (
    FUMBLES,
    HITS,
    bring_in,
    change,
    channel,
    own_game,
    pick,
    post,
    start,
)
from tests.support.table import DAY, answer, labels, text


async def import_for(table, player, name, where=None):
    rows = f"name,player,athleticism,composure,reasoning\n{name},<@{player.id}>,3,2,1\n"
    file = "spare.csv", rows.encode()
    preview = await table.do(table.gm, "character import", file=file, where=where)
    await table.tap(table.gm, preview, "Import")


async def create_for(table, player, name, where=None):
    await table.create(table.gm, name, player=player, where=where)


async def hand_to(table, player, name, where=None):
    await table.create(table.dan, name, where=where)
    await change(table, table.gm, "character edit", where, character=name, player=player)


GIVING = pytest.mark.parametrize("give", [import_for, create_for, hand_to])


@GIVING
@pytest.mark.parametrize("in_named_game", [False, True])
async def test_a_spare_replaces_nobody(table, give, in_named_game):
    if in_named_game:
        await start(table, table.gm, "Salt")
    await table.create(table.ann, "Mara", where=table.thread())
    card = await table.call(table.ann)

    await give(table, table.ann, "Spare")

    assert "Mara" in text(card)
    assert "Mara tests" in text(await table.roll(table.ann, where=table.thread()))
    assert "Mara tests" in text(await table.tap(table.ann, card, "Roll"))


@GIVING
async def test_a_sheet_that_is_given_fills_an_empty_place(table, give):
    await start(table, table.gm, "Salt")
    await table.create(table.ann, "Outsider", where=channel(table))
    card = await table.call(table.ann)

    await give(table, table.ann, "Mara")

    assert "Mara" in text(card)
    assert "Mara tests" in text(await table.tap(table.ann, card, "Roll"))


async def test_a_second_character_elsewhere_does_not_stop_the_first_rolling_here(table):
    forum = table.guild.create_forum_channel("forum")
    await table.create(table.ann, "Mara")
    await table.roll(table.ann, *HITS, where=post(table, forum, table.gm))
    await table.create(table.ann, "Nell", where=channel(table))

    await table.call(table.ann, where=post(table, forum, table.gm), deadline="1d")
    table.dice.next(*FUMBLES)
    await table.wait(DAY)

    assert (await table.strain("Mara"), await table.strain("Nell")) == (4, 0)


async def test_a_call_keeps_its_character_when_a_second_is_made_elsewhere(table):
    await table.create(table.ann, "Mara", where=channel(table))
    card = await table.call(table.ann)

    await table.create(table.ann, "Nell", where=channel(table))

    assert "Mara" in text(card)
    assert "Mara tests" in text(await table.tap(table.ann, card, "Roll"))


async def test_a_call_follows_the_players_own_choice(table):
    await table.create(table.ann, "Mara")
    card = await table.call(table.ann)

    await table.create(table.ann, "Nell")
    assert "Nell" in text(card)
    await table.do(table.ann, "character use", character="Mara")
    assert "Mara" in text(card)


async def test_the_order_of_choices(table):
    ann, thread = table.ann, table.thread()

    async def plays(where):
        shown = await table.do(ann, "character show", private=True, where=where)
        return text(shown).split()[1]

    await table.create(ann, "Only", where=channel(table))
    assert await plays(thread) == "Only"
    for name in ("Rolled", "Default", "InChannel", "InThread"):
        await table.create(ann, name, where=channel(table))
    assert "Which character?" in text(await table.do(ann, "character show", where=thread))

    await table.roll(ann, character="Rolled")
    assert await plays(thread) == "Rolled"
    await table.do(ann, "character use", character="Default", everywhere=True)
    assert await plays(thread) == "Default"

    await start(table, table.gm, "Salt")
    assert await plays(thread) == "Rolled"  # her one sheet in this game
    await table.do(ann, "character use", character="InChannel")
    assert await plays(thread) == "InChannel"
    await table.do(ann, "character use", character="InThread", where=thread)
    assert (await plays(thread), await plays(table.channel)) == ("InThread", "InChannel")

    await table.roll(ann, character="Rolled", where=thread)
    assert await plays(thread) == "InThread"


async def test_the_answer_to_which_character_rolls_and_is_kept(table):
    for name in ("Mara", "Nell"):
        await table.create(table.ann, name, where=channel(table))

    question = await table.do(table.ann, "wid test", attribute="composure")

    assert question.ephemeral
    assert "Nell tests" in text(await pick(table.ann, question, "Nell"))
    listed = text(await table.do(table.bob, "character list")).splitlines()
    assert [line.split()[0] for line in listed if "in use here" in line] == ["Nell"]


@pytest.fixture
async def dans(table):
    """Dan's game. Ann's only character is in Cat's, and Bob's is in this one."""
    await table.create(table.ann, "Mara", where=await own_game(table, table.cat, "Cat's"))
    where = await own_game(table, table.dan, "Dan's")
    await table.create(table.bob, "Bo", where=where)
    return where


@pytest.mark.parametrize("act", ["Roll", "Assist", "wid test", "wid assist"])
async def test_another_games_sheet_is_asked_about_and_a_yes_brings_it_in(table, dans, act):
    ann, dan = table.ann, table.dan
    card = await table.call(ann, table.bob, by=dan, where=dans)
    assert "Mara" not in text(card)
    before = table.dump()

    options = {"wid test": {"attribute": "composure"}, "wid assist": {"player": table.bob}}
    if act in options:
        question = await table.do(ann, act, where=dans, **options[act])
    else:
        question = await table.tap(ann, card, act)

    assert (question.ephemeral, table.dump()) == (True, before)
    assert "Mara isn't in Dan's" in text(question)
    await table.refuse(dan, "wid strain", add=1, character="Mara", where=dans)

    done = await bring_in(table, ann, question)

    assert ("Mara" in text(done), done.ephemeral) == (True, False)
    await change(table, dan, "wid strain", dans, add=1, character="Mara")


async def test_being_called_brings_nothing_in_and_costs_an_outsider_nothing(table, dans):
    await table.arm(table.ann, "Mara", points=5)
    card = await table.call(table.ann, by=table.dan, where=dans)
    await table.tap(table.dan, card, "Resolve now")
    blow = {"player": table.ann, "rating": 4, "defend": True, "damage": 3}
    card = await table.do(table.dan, "digits call", where=dans, **blow)
    table.dice.next(9, 2)
    await table.tap(table.dan, card, "Resolve now")

    assert table.saying("3 damage", dans)
    sheet = text(await table.do(table.ann, "character show"))
    assert "Strain: 0 · Points: 5/5" in sheet
    await table.refuse(table.dan, "wid strain", add=1, character="Mara", where=dans)


async def test_the_servers_own_game_asks_nothing_but_does_not_roll_for_a_visitor(table, dans):
    assert "Mara tests" in text(await table.roll(table.ann, *HITS))

    card = await table.call(table.ann)
    await table.tap(table.gm, card, "Resolve now")

    assert "skipped" in text(card)


@pytest.mark.parametrize("gm_by", ["permission", "role", "channel", "appointment"])
async def test_a_gm_does_not_fight_as_a_sheet_that_was_handed_to_them(table, gm_by):
    gm, role = table.cat, table.guild.create_role("Keeper")
    where = channel(table, moderator=gm if gm_by == "channel" else None)
    if gm_by == "permission":
        gm = table.gm
    elif gm_by == "role":
        gm = table.join("keeper", roles=[role])
        await table.do(table.gm, "game settings", gm_role=role)
    elif gm_by == "appointment":
        await table.do(table.gm, "game edit", add_gm=gm)
    await table.create(table.bob, "Departed", where=where)
    await change(table, gm, "character edit", where, character="Departed", player=gm)

    for caller in (gm, table.ann):
        card = await table.challenge(table.ann, gm, by=caller, where=where)
        assert "Departed" not in text(card)
    assert "Ogre" in text(await table.challenge(table.ann, gm, by=gm, npc="Ogre", where=where))

    await table.do(gm, "character use", character="Departed", where=where)
    assert "Departed" in text(await table.challenge(table.ann, gm, by=gm, where=where))


async def test_a_moderator_whom_the_gm_calls_plays_the_sheet_that_was_made_for_them(table):
    friend = table.join("friend", manage_messages=True)
    await table.create(table.gm, "Fen", player=friend)

    assert "Fen" in text(await table.challenge(friend, table.bot))


async def test_waiting_names_the_opponent_who_has_yet_to_throw(table):
    await table.tap(table.ann, await table.challenge(), "3")

    waits = text(await table.do(table.ann, "waiting"))

    assert "You're waiting on" in waits
    assert f"waits on {table.bob.mention} (bob)" in waits
    assert "Waiting on you" in text(await table.do(table.bob, "waiting"))


async def test_a_sheet_can_be_shown_privately(table):
    await table.create(table.ann, "Mara")

    assert (await table.do(table.ann, "character show", private=True)).ephemeral
    assert not (await table.do(table.ann, "character show")).ephemeral


@pytest.fixture
async def wounded(table):
    for who, name in ((table.ann, "Mara"), (table.bob, "Bo")):
        await table.create(who, name)
        await table.do(who, "wid wound add", text="Cut")
    await table.do(table.ann, "wid wound add", text="Limp")


async def suggested_wounds(table, who, **filled):
    found = await who.autocomplete(table.channel, "wid wound remove", "wound", "", **filled)
    return [each["value"] for each in found]


async def test_a_gm_is_offered_their_players_wounds(table, wounded):
    assert await suggested_wounds(table, table.gm) == ["Bo: Cut", "Mara: Cut", "Mara: Limp"]
    assert await suggested_wounds(table, table.gm, character="Mara") == ["Cut", "Limp"]
    assert await suggested_wounds(table, table.bob) == ["Cut"]

    assert "Mara" in await change(table, table.gm, "wid wound remove", wound="limp")
    assert "Bo" in await change(table, table.gm, "wid wound remove", wound="Bo: Cut")
    # The wound is the first option, so it may be picked before its character is.
    await change(table, table.gm, "wid wound remove", wound="Mara: Cut", character="Mara")
    assert await suggested_wounds(table, table.gm) == []


async def test_a_gm_whose_wound_is_unclear_is_told_to_say_whose(table, wounded):
    for wound in ("Cut", "Burn"):
        refusal = await table.refuse(table.gm, "wid wound remove", wound=wound)
        assert "`character`" in refusal
        assert "/character create" not in refusal
    assert "Bo has no" in await table.refuse(table.bob, "wid wound remove", wound="Mara: Limp")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("character create", {"points": 5}),
        ("character create", {"best": "composure", "worst": "reasoning"}),
    ],
)
async def test_a_new_character_says_whom_it_replaces_and_one_tap_undoes_that(
    table, command, options
):
    ann = table.ann
    assert not (await ann.slash(table.channel, command, name="Mara", **options)).followups
    (note,) = (await ann.slash(table.channel, command, name="Mraa", **options)).followups
    assert note.ephemeral
    assert "Mraa is a new character, whom you now play here in place of Mara" in text(note)

    await table.tap(ann, note, "Switch back to Mara")
    assert (text(note), labels(note)) == ("You now play Mara here.", [])
    assert "Mara" in (await table.do(ann, "character show")).content


async def test_no_switch_is_offered_where_nobody_was_replaced(table):
    ann, gm = table.ann, table.gm
    await table.create(ann, "Mara")
    await table.create(gm, "Ogre")
    where = await own_game(table, table.cat, "Salt")
    for made in (
        await ann.slash(table.channel, "character edit", character="Mara", points=5),
        await gm.slash(table.channel, "character create", name="Spare", player=ann),
        await ann.slash(where, "character create", name="Brine"),
    ):
        assert (answer(made).ephemeral, made.followups) == (False, [])


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("wid call", {"player": "ann"}),
        ("wid call", {}),
        ("digits call", {"player": "ann", "rating": 3}),
        ("digits call", {"rating": 3}),
        ("digits challenge", {"attacker": "ann", "rating": 3}),
    ],
)
async def test_a_call_in_a_post_of_no_game_warns_before_it_uses_a_games_character(
    table, command, options
):
    cat, ann, forum = table.cat, table.ann, table.guild.create_forum_channel("games")
    first, stray = post(table, forum, cat), post(table, forum, cat)
    await start(table, cat, "Salt", first)
    await table.create(ann, "Mara", where=first)

    async def call(where):
        given = {name: ann if value == "ann" else value for name, value in options.items()}
        called = await cat.slash(where, command, **given)
        return answer(await cat.submit_modal(called, {"party": [ann]}) if called.modal else called)

    warning = await call(stray)
    assert (warning.ephemeral, table.messages(stray), table.dms(ann)) == (True, [], [])
    assert "Mara (Salt)" in text(warning)
    assert "Mara" in text(await call(stray))
    assert table.messages(stray)

    chosen = post(table, forum, cat)
    await table.do(ann, "character use", character="Mara", where=chosen)
    assert not (await call(chosen)).ephemeral
    assert not (await call(first)).ephemeral
    await table.tap(ann, await table.do(ann, "game forget"), "Forget me")
    assert table.query("SELECT * FROM borrowed_sheets") == []
