"""The name that is kept for a player follows their nickname in the server."""

from tests.support.games import HITS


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
