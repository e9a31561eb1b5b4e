"""A table that has been playing in the server's own game moves into a named one."""

import pytest

from tests.support.fights import start_fight
from tests.support.games import (
    FUMBLES,
    HITS,
    change,
    channel,
    form_party,
    own_game,
    post,
    start,
    status,
)
from tests.support.rounds import add
from tests.support.table import DAY, HOUR, labels, number_of, text


async def appoint(table, who, where=None):
    """Make someone with no Discord permission a GM, whose rights then show what is the game's."""
    await change(table, table.gm, "game edit", where, add_gm=who)


async def may_change(table, who, name, where=None):
    return not (
        await table.do(who, "wid wound add", text="Cut", character=name, where=where)
    ).ephemeral


async def whole_log(table, where=None):
    answered = await table.gm.slash(where or table.channel, "game log", whole_game=True, file=True)
    sent = next(each for each in (answered.response, *answered.followups) if each.attachments)
    return table.file(sent).decode("utf-8-sig").splitlines()[1:]


async def test_a_table_takes_its_sheets_results_and_open_things_along(table):
    ann, bob, cat, elsewhere = table.ann, table.bob, table.cat, channel(table)
    await table.create(ann, "Mara")
    await table.create(bob, "Bo", where=elsewhere)
    await table.create(table.dan, "Dov", where=elsewhere)
    await table.roll(bob, *FUMBLES, where=table.thread())
    await table.roll(table.dan, *FUMBLES, where=elsewhere)
    await table.tap(table.gm, await table.call(table.dan), "Resolve now")
    await table.do(table.gm, "counter add", name="Ogre", total=20)
    call, offer = await table.call(ann, bob), await table.do(bob, "wid assist", player=ann)

    await start(table, table.gm, "Salt")
    await appoint(table, cat)

    assert await form_party(table, cat, table.thread()) == ["ann", "bob"]
    assert "Ogre: 20/20" in await status(table)
    assert [await may_change(table, cat, each) for each in ("Mara", "Bo", "Dov")] == [1, 1, 0]
    await table.do(cat, "game void", number=1)
    assert await table.strain("Bo") == 0
    await table.refuse(cat, "game void", number=2)
    await table.tap(cat, offer, "Withdraw")
    assert labels(offer) == []
    assert "Mara tests" in text(await table.tap(ann, call, "Roll"))
    await table.tap(cat, await table.tap(cat, call, "Cancel"), "Cancel the round")
    assert labels(call) == ["Details"]
    await change(table, cat, "character edit", character="Mara", player=table.dan)


@pytest.mark.logs_errors
async def test_a_long_past_moves_in_pieces_across_a_restart(table, monkeypatch):
    monkeypatch.setattr("bot.manage.moving._PIECE_SIZE", 2)
    elsewhere = channel(table)
    await table.create(table.ann, "Early", where=elsewhere)
    await table.create(table.bob, "Late", where=elsewhere)
    await table.roll(table.ann, *FUMBLES)
    await table.tap(table.gm, await table.challenge(table.cat, table.bot), "Resolve now")
    await table.roll(table.bob, where=elsewhere)
    for _ in range(4):
        await table.roll(table.bob)
    fault = "SELECT RAISE(ABORT, 'fault')"
    table.query(f"CREATE TRIGGER fault BEFORE UPDATE OF game_id ON rounds BEGIN {fault}; END")

    await start(table, table.gm, "Salt")

    moved = table.query("SELECT number FROM tests WHERE game_id <> guild_id ORDER BY number")
    assert moved == [(4,), (5,), (6,), (7,)]
    table.query("DROP TRIGGER fault")
    await table.restart(down_for=HOUR)

    assert len(await whole_log(table, table.thread())) == 6
    await appoint(table, table.cat)
    await change(table, table.cat, "game void", number=1)
    assert await may_change(table, table.cat, "Early")
    await table.refuse(table.cat, "game void", number=3)
    assert table.query("SELECT * FROM moves") == []


async def test_a_game_does_not_end_with_part_of_its_log_still_to_come(table, monkeypatch):
    monkeypatch.setattr("bot.manage.moving._PIECE_SIZE", 2)
    await start(table, table.gm, "Salt", place=(annex := channel(table)))
    question = await table.do(table.gm, "game end", where=annex)
    await table.create(table.ann, "Mara")
    for _ in range(4):
        await table.roll(table.ann)
    later = f"UPDATE timers SET due_at = due_at + {HOUR} WHERE subject_id = new.subject_id"
    table.query(f"CREATE TRIGGER slow AFTER INSERT ON timers BEGIN {later}; END")
    await start(table, table.gm, "Salt")

    assert "still moving" in await table.refused(table.gm.click(question, label="End game"))

    await table.wait(HOUR + 60)
    (log,) = (await table.gm.click(question, label="End game")).followups
    assert "4 results" in log.content


async def test_a_thread_owner_gets_nothing_that_was_played_before(table):
    ann, cat = table.ann, table.cat
    thread = post(table, table.channel, cat)
    await table.create(ann, "Mara", where=thread)
    await table.roll(ann, *FUMBLES, where=thread)
    call = await table.call(ann, where=thread)

    await start(table, cat, "Cat's", thread)

    assert not await may_change(table, cat, "Mara", thread)
    await table.refuse(cat, "game void", number=1, where=thread)
    await table.refused(cat.click(call, label="Cancel"))
    assert "Mara tests" in text(await table.tap(ann, call, "Roll"))
    assert not await may_change(table, cat, "Mara", thread)


async def test_a_category_brings_only_the_channels_that_no_other_game_holds(table):
    category = table.guild.create_category("Campaign")
    free, held = channel(table, category=category), channel(table, category=category)
    thread = post(table, free, table.dan)
    for who, name, where in ((table.ann, "Free", free), (table.bob, "Held", thread)):
        await table.create(who, name, where=where)
        await table.roll(who, *FUMBLES, where=where)
    await start(table, table.dan, "Dan's", thread)
    await start(table, table.gm, "Other", held)
    await table.create(table.dan, "Other's", where=held)

    await start(table, table.gm, "Salt", place=category)
    await appoint(table, table.cat, free)

    rights = [await may_change(table, table.cat, each) for each in ("Free", "Held", "Other's")]
    assert rights == [True, False, False]
    await change(table, table.cat, "game void", free, number=1)
    await table.refuse(table.cat, "game void", number=2, where=free)


async def test_moving_in_wins_no_rights_over_another_games_sheet(table):
    cats = channel(table, moderator=table.cat)
    await table.create(table.ann, "Mara", where=await own_game(table, table.dan, "Dan's"))
    await table.do(table.ann, "wid test", attribute="composure", where=cats)
    call = await table.call(table.ann, by=table.cat, where=cats)
    assert not await may_change(table, table.cat, "Mara", cats)

    await start(table, table.cat, "Cat's", cats)

    assert not await may_change(table, table.cat, "Mara", cats)
    assert "Mara" not in text(call)
    assert "Bring in Mara" in labels(await table.tap(table.ann, call, "Roll"))


async def test_a_sheet_that_left_is_not_fetched_back_by_splitting_the_game(table):
    await start(table, table.gm, "Salt")
    await appoint(table, table.cat)
    scene = table.thread()
    await table.create(table.ann, "Mara", where=scene)
    await table.roll(table.ann, where=scene)
    await table.tap(table.ann, await table.do(table.ann, "game status"), "Leave")

    await start(table, table.cat, "Pepper", scene)

    assert not await may_change(table, table.cat, "Mara", scene)


@pytest.mark.parametrize("named", [False, True])
async def test_a_sheet_that_also_rolls_in_the_old_game_stays_in_both(table, named):
    if named:
        await start(table, table.gm, "Old")
    moving, staying = table.thread(), table.thread()
    await table.create(table.ann, "Mara", where=moving)
    await table.roll(table.ann, *HITS, where=staying)

    await start(table, table.gm, "New", moving)

    for where in (moving, staying):
        table.dice.next(*FUMBLES)
        await table.tap(table.gm, await table.call(table.ann, where=where), "Resolve now")
    assert await table.strain("Mara") == 8


async def test_a_table_that_moves_a_channel_at_a_time_leaves_nothing_behind(table):
    scenes = channel(table)
    await table.create(table.ann, "Mara")
    await table.do(table.ann, "character use", character="Mara", where=scenes)
    await table.roll(table.ann, where=scenes)
    await start(table, table.gm, "Salt")
    await appoint(table, table.cat)
    hand_over = {"character": "Mara", "player": table.bob}
    assert "outside this game" in await table.refuse(table.cat, "character edit", **hand_over)

    await start(table, table.gm, "Salt", scenes)

    await change(table, table.cat, "character edit", **hand_over)


async def test_a_call_that_moves_takes_on_its_new_games_pace(table):
    await table.create(table.ann, "Mara")
    card = await table.call(table.ann, deadline="2d")
    await change(table, table.gm, "game pause")
    await change(table, table.ann, "game away")
    without_deadline = await table.call(table.ann)
    await table.wait(DAY)

    await start(table, table.gm, "Salt")

    assert ("Paused" in text(card), "away" in text(without_deadline)) == (False, False)
    await table.wait(2 * DAY)
    assert labels(card) == ["Details"]


async def test_a_typed_test_answers_a_call_that_its_place_left_behind(table):
    thread = post(table, table.channel, table.cat)
    await table.create(table.ann, "Mara")
    call = await table.call(table.ann, where=thread)
    await start(table, table.cat, "Cat's", thread)

    result = await table.roll(table.ann, *HITS, where=thread)

    assert (f"in #{number_of(call)}" in text(result), labels(call)) == (True, ["Details"])
    assert not await may_change(table, table.cat, "Mara", thread)


@pytest.mark.parametrize("named", [False, True])
async def test_a_round_that_moves_still_follows_the_enemy_that_it_left_behind(table, named):
    thread = table.thread()
    if named:
        await start(table, table.gm, "Salt")
    await table.arm(table.ann, "Mara", points=10, damage=3)
    await add(table, "Ogre", 20, damage=2)
    card = await start_fight(table, table.ann, where=thread)
    await start(table, table.gm, "Pepper", thread)

    await table.do(table.gm, "counter change", name="Ogre", remove=5)

    assert "15 of 20" in text(card)
