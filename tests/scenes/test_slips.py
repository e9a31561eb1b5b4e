"""A slip does not quietly change who plays, who rests, or the name in the log."""

import pytest

from tests.support.games import HITS, own_game, post, start
from tests.support.table import answer, labels, text


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("digits character", {"points": 5}),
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
        await ann.slash(table.channel, "digits character", name="Mara", points=5),
        await gm.slash(table.channel, "digits character", name="Spare", player=ann),
        await ann.slash(where, "digits character", name="Brine"),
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


@pytest.mark.parametrize("command", ["wid strain", "digits points"])
async def test_the_form_for_a_rest_opens_with_the_whole_party(table, command):
    for player, name in ((table.ann, "Mara"), (table.bob, "Bo"), (table.cat, "Cy")):
        await table.create(player, name)
    await table.call(table.ann)
    await table.do(table.cat, "game away")
    form = await table.gm.slash(table.channel, command, remove=1, party=True)
    ticked = form.modal["components"][0]["component"]["default_values"]
    assert {int(each["id"]) for each in ticked} == {table.ann.id, table.bob.id, table.cat.id}


def rename(table, who, nickname):
    table.env.backend.get_guild(table.guild.id).members[who.id].nick = nickname


def on_record(table, who):
    return table.query("SELECT name FROM names WHERE user_id = ?", who.id)


async def test_a_changed_nickname_is_noted_at_the_next_tap_or_command(table):
    ann, gm = table.ann, table.gm
    await table.create(ann, "Mara")
    challenge = await table.challenge()
    digits_call = await table.do(gm, "digits call", rating=3, player=ann)
    call = await table.call(ann, table.bob)
    for nickname, act in {
        "Thrower": lambda: table.tap(ann, challenge, "7"),
        "Fighter": lambda: table.tap(ann, digits_call, "7"),
        "Called": lambda: table.tap(ann, call, "Roll"),
        "Roller": lambda: table.roll(ann, *HITS),
        "Hurt": lambda: table.do(ann, "wid wound add", text="Cut"),
    }.items():
        rename(table, ann, nickname)
        await act()
        assert on_record(table, ann) == [(nickname,)]


async def test_a_throw_by_dm_keeps_the_servers_nickname_and_a_look_records_no_name(table):
    rename(table, table.ann, "Annie")
    await table.challenge()
    await table.tap(table.ann, table.dms(table.ann)[-1], "7")
    await table.do(table.dan, "game status")
    assert (on_record(table, table.ann), on_record(table, table.dan)) == ([("Annie",)], [])
