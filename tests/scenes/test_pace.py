"""Pause, away and excuse, and the notice that keeps a call from hanging unnoticed."""

import pytest

from tests.support.games import HITS, Pings, change, channel, form_party, own_game, start, status
from tests.support.table import DAY, HOUR, MINUTE, answer, labels, text


async def wid_call(table, **options):
    return await table.call(table.ann, table.bob, **options)


async def digits_call(table, by=None, **options):
    by = by or table.gm
    form = await by.slash(table.channel, "digits call", rating=4, **options)
    return answer(await by.submit_modal(form, {"party": [table.ann, table.bob]}))


async def challenge(table, **options):
    return await table.challenge(**options)


async def act(table, who, card):
    """Roll or throw."""
    if "Roll" in labels(card):
        table.dice.next(*HITS)
    await table.tap(who, card, "Roll" if "Roll" in labels(card) else "3")


EVERY_KIND = pytest.mark.parametrize("call", [wid_call, digits_call, challenge])


@pytest.fixture(autouse=True)
async def sheets(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")


@EVERY_KIND
async def test_after_a_pause_each_time_has_what_it_had_left(table, call):
    card = await call(table, deadline="4d")
    await table.wait(20 * HOUR)
    pause, pings = await table.do(table.gm, "game pause"), Pings(table)
    assert "The deadline is 3 days 4 hours after" in text(card)

    await table.wait(10 * DAY)
    await act(table, table.ann, card)
    await table.tap(table.gm, pause, "Resume")

    assert (labels(pause), "Paused" in text(card)) == ([], False)
    assert "resumed" in text(table.last())
    for early, told in ((4 * HOUR, {"bob"}), (DAY, {"gm"})):
        await table.wait(early - MINUTE)
        assert pings() == []
        await table.wait(MINUTE)
        assert pings() == [told]
    await table.wait(2 * DAY - MINUTE)
    assert "Cancel" in labels(card)
    await table.wait(2 * MINUTE)
    assert labels(card) == ([] if call is challenge else ["Details"])


async def test_a_pause_with_a_length_ends_by_itself_and_holds_calls_made_during_it(table):
    pause = await table.do(table.gm, "game pause", duration="90 days")
    card = await table.challenge(deadline="1h")
    assert "Paused" in await status(table)
    assert "Paused" in text(table.dms(table.ann)[-1])

    await table.restart(down_for=89 * DAY)
    await table.wait(DAY)

    assert (labels(pause), bool(labels(card))) == ([], True)
    assert ("resumed" in text(table.last()), table.pinged(table.last())) == (True, set())
    assert "Paused" not in text(table.dms(table.ann)[-1])
    await table.wait(HOUR)
    assert not labels(card)


async def test_a_second_pause_replaces_the_first_and_off_ends_it(table):
    card = await table.challenge(deadline="2h")
    await table.wait(HOUR)
    first = await table.do(table.gm, "game pause", duration="1h")
    second = await table.do(table.gm, "game pause")
    await table.wait(DAY)

    assert ("replaced" in text(first), labels(first), labels(second)) == (True, [], ["Resume"])
    assert "Only a GM" in await table.refused(table.ann.click(second, label="Resume"))
    pings = Pings(table)
    assert "resumed" in await change(table, table.gm, "game pause", duration="off")
    assert (labels(second), "replaced" in text(second)) == ([], False)

    await table.wait(HOUR - MINUTE)
    assert (bool(labels(card)), pings()) == (True, [])  # its reminder is not sent twice
    await table.wait(MINUTE)
    assert not labels(card)


async def test_a_pause_holds_one_game_only(table):
    other = await own_game(table, table.cat, "Cat's")
    held, running = [await table.challenge(deadline="1h", where=each) for each in (other, None)]

    await change(table, table.cat, "game pause", other)
    await table.wait(HOUR)

    assert (bool(labels(held)), labels(running)) == (True, [])


async def test_a_moderator_does_not_pause_or_resume_other_channels_calls(table):
    cats = channel(table, moderator=table.cat)
    await table.challenge(where=cats)
    pause = await table.do(table.cat, "game pause", where=cats)
    await table.challenge()
    await table.tap(table.cat, pause, "Resume")

    await change(table, table.gm, "game pause")
    assert "`/game start`" in await table.refuse(table.cat, "game pause", where=cats)
    await table.refuse(table.cat, "game pause", duration="off", where=cats)


async def test_a_moderators_pause_holds_only_their_own_channel(table):
    cats, dans = channel(table, moderator=table.cat), channel(table, moderator=table.dan)
    before = await table.challenge(where=table.thread(cats), deadline="1d")
    pause = await table.do(table.cat, "game pause", where=cats)
    during = await table.challenge(where=cats, deadline="1d")
    other = await table.challenge(by=table.dan, where=dans, deadline="1d")

    await table.restart(down_for=2 * DAY)
    await table.wait(DAY)

    assert [bool(labels(each)) for each in (before, during, other)] == [True, True, False]
    assert f"paused in {cats.mention}" in text(pause)
    assert ["Paused" in await status(table, where=each) for each in (cats, dans)] == [True, False]
    await change(table, table.cat, "game pause", cats, duration="off")
    await table.restart()
    await table.wait(DAY + MINUTE)
    assert labels(before) == labels(during) == []


async def test_a_moderator_does_not_end_or_replace_another_channels_pause(table):
    cats, dans = channel(table, moderator=table.cat), channel(table, moderator=table.dan)
    await change(table, table.cat, "game pause", cats)

    await table.refuse(table.dan, "game pause", duration="off", where=dans)
    assert "`/game start`" in await table.refuse(table.dan, "game pause", where=dans)


async def test_a_moderator_does_not_resume_the_whole_server_from_its_card(table):
    cats = channel(table, moderator=table.cat)
    await table.challenge()
    pause = await table.do(table.gm, "game pause", where=cats)

    await table.refused(table.cat.click(pause, label="Resume"))


@EVERY_KIND
async def test_someone_away_is_marked_and_not_reminded_until_they_play(table, call):
    card, other = await call(table), await wid_call(table)
    pings = Pings(table)

    await change(table, table.ann, "game away")

    assert all("away" in text(each) for each in (card, other, await call(table)))
    pings()
    await table.wait(DAY)
    assert pings() == [{"bob"}] * 3
    await act(table, table.ann, card)
    assert "away" not in text(other)
    assert "away" not in await status(table)


@pytest.mark.parametrize("how", ["off", "time", "test"])
async def test_someone_away_keeps_their_place_in_the_form(table, how):
    await table.call(table.ann, table.bob)
    await change(table, table.ann, "game away", duration="2h")
    assert await form_party(table, table.gm) == ["bob"]
    await table.call(table.bob)

    if how == "off":
        assert "is back" in await change(table, table.ann, "game away", duration="off")
    elif how == "time":
        await table.restart(down_for=2 * HOUR)
    else:
        await table.roll(table.ann, attribute="reasoning")

    assert sorted(await form_party(table, table.gm)) == ["ann", "bob"]


async def test_away_is_from_one_game_and_only_ones_own_roll_there_ends_it(table):
    other = await own_game(table, table.cat, "Cat's")
    await table.create(table.ann, "Nell", where=other)
    await change(table, table.ann, "game away", duration="1h")
    await change(table, table.ann, "game away")

    assert "away" not in await status(table, where=other)
    await table.roll(table.ann, where=other)
    await table.roll(table.gm, character="Mara")
    await table.tap(table.gm, await table.call(table.ann), "Resolve now")
    await table.wait(2 * HOUR)

    assert "away" in await status(table)


@EVERY_KIND
async def test_the_caller_is_told_once_when_only_the_away_remain(table, call):
    card = await call(table, by=table.cat)
    await change(table, table.ann, "game away")
    pings = Pings(table)

    await act(table, table.bob, card)

    (notice,) = table.saying("still waits")
    assert (pings(), labels(notice)) == ([{"cat"}], ["Resolve now"])
    await table.wait(5 * DAY)
    assert pings() == []
    await table.refused(table.bob.click(notice, label="Resolve now"))
    await table.tap(table.cat, notice, "Resolve now")
    assert (labels(card), labels(notice)) == ([] if call is challenge else ["Details"], [])


@EVERY_KIND
async def test_the_caller_is_told_once_when_a_reminder_goes_unanswered(table, call):
    card = await call(table)
    pings = Pings(table)

    await table.wait(2 * DAY - MINUTE)
    assert pings() == [{"ann", "bob"}]
    await table.restart(down_for=MINUTE)
    assert pings() == [{"gm"}]
    notice = table.last()
    assert table.replies_to(notice) == card.id

    await act(table, table.ann, card)
    assert (table.ann.mention in text(notice), table.bob.mention in text(notice)) == (False, True)
    await change(table, table.bob, "game away")
    await table.wait(9 * DAY)
    assert pings() == []


async def test_no_notice_comes_with_a_deadline_that_is_as_near_or_in_a_pause(table):
    await table.call(table.ann, deadline="2d")
    await table.wait(2 * DAY)
    await table.call(table.ann, by=table.cat)
    await change(table, table.gm, "game pause")
    await change(table, table.ann, "game away")
    assert table.saying("still waits") == []

    await change(table, table.gm, "game pause", duration="off")

    assert [table.pinged(each) for each in table.saying("still waits")] == [{"cat"}]


@pytest.mark.parametrize("how", ["away", "dismissed", "forgotten"])
@EVERY_KIND
async def test_the_other_gms_get_the_pings_of_a_caller_who_is_away_or_gone(table, call, how):
    cat = table.cat
    await start(table, table.gm, "Salt")
    await change(table, table.gm, "game edit", add_gm=cat)
    card = await call(table, by=cat)
    await act(table, table.ann, card)
    if how == "away":
        await change(table, cat, "game away")
    elif how == "dismissed":
        await change(table, cat, "game edit", remove_gm=cat)
    else:
        await table.tap(cat, await table.do(cat, "game forget"), "Forget me")
    pings = Pings(table)

    await table.wait(2 * DAY)
    assert pings() == [{"bob"}, {"gm"}]
    await act(table, table.bob, card)
    assert [each - {"ann"} for each in pings()] == [{"gm"}]


async def test_a_gm_who_stepped_down_but_still_calls_gets_their_own_pings(table):
    await start(table, table.gm, "Salt")
    await change(table, table.gm, "game edit", add_gm=table.cat, remove_gm=table.gm)
    card, pings = await table.call(table.ann), Pings(table)

    await act(table, table.ann, card)

    assert pings() == [{"gm"}]


@pytest.mark.parametrize("call", [wid_call, digits_call])
async def test_an_excuse_costs_nothing_and_the_round_goes_on(table, call):
    await change(table, table.gm, "game edit", add_gm=table.cat)
    card = await call(table)
    await act(table, table.bob, card)
    pings, rolled = Pings(table), len(table.dice.rolled)

    assert "excused" in await change(table, table.cat, "game excuse", player=table.ann)

    assert ("excused" in text(card), labels(card), pings()) == (True, ["Details"], [{"gm"}])
    assert (len(table.dice.rolled), await table.strain("Mara")) == (rolled, 0)
    assert not any(labels(each) for each in table.dms(table.ann))


async def test_an_excuse_from_a_challenge_cancels_it_and_says_why(table):
    card = await table.challenge()
    await table.tap(table.bob, card, "3")
    pings = Pings(table)

    said = await change(table, table.gm, "game excuse", player=table.ann)

    assert f"excused {table.ann.mention}" in said
    assert ("Cancelled" in text(card), pings()) == (True, [{"bob"}])


async def test_a_gms_excuse_reaches_the_game_and_anyone_elses_their_own_calls(table):
    ann, cat = table.ann, table.cat
    other = await own_game(table, table.dan, "Dan's")
    cards = [
        await table.call(ann, table.bob, by=by, where=where)
        for by, where in ((cat, None), (table.gm, None), (table.gm, table.thread()), (cat, other))
    ]

    def excused():
        return ["excused" in text(each) for each in cards]

    assert "only a GM" in await table.refuse(ann, "game excuse", player=ann)
    await table.refuse(cat, "game excuse", player=ann, number=2)
    await change(table, cat, "game excuse", player=ann)
    assert excused() == [True, False, False, False]
    assert (await table.do(table.gm, "game excuse", player=ann, number=3)).ephemeral
    assert excused() == [True, False, True, False]
    await change(table, table.gm, "game excuse", player=ann)
    assert excused() == [True, True, True, False]
