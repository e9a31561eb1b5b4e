import pytest

from tests.support.table import DAY, HOUR, MINUTE, answer, controls, labels, text


async def test_the_awaited_get_one_reminder_after_a_day_and_the_caller_one_word_after_two(table):
    card = await table.challenge()
    await table.tap(table.ann, card, "2")
    await table.wait(DAY - 10)
    assert table.last().id == card.id
    await table.wait(20)
    await table.restart()
    await table.wait(10 * DAY)
    reminder, stall = table.messages()[1:]
    assert (table.pinged(stall), labels(stall)) == ({"gm"}, ["Resolve now"])
    assert (table.pinged(reminder), table.replies_to(reminder)) == ({"bob"}, card.id)


async def test_a_near_deadline_reminds_half_way_and_then_throws_for_the_absent(table):
    card = await table.challenge(deadline="4h")
    assert f"<t:{int(table.env.now().timestamp()) + 4 * HOUR}:R>" in text(card)
    await table.tap(table.ann, card, "2")
    await table.wait(2 * HOUR)
    assert table.pinged(table.last()) == {"bob"}
    table.dice.next(9)
    await table.wait(2 * HOUR)
    assert "Attacker wins" in table.last().content
    assert f"at random for {table.bob.mention}" in table.last().content


async def test_after_downtime_a_reminder_and_a_deadline_each_run_once(table):
    await table.challenge(deadline="2d")
    await table.restart(down_for=5 * DAY)
    await table.restart()
    assert len(table.messages()) == 1
    await table.wait(2 * DAY)
    await table.restart()
    assert len(table.messages()) == 3
    assert " wins" in table.last().content


async def test_a_gms_call_rolls_for_the_absent_and_skips_whom_it_cannot(table):
    await table.create(table.ann, "Mara", item="Rope")
    elsewhere = table.guild.create_text_channel("elsewhere")
    for name in ("Bo", "Bea"):
        await table.create(table.bob, name, where=elsewhere)
    await table.call(table.ann, table.bob, table.cat, deadline="1h")
    table.guild.remove_member(table.cat)
    table.dice.next(1, 4, 4, 4)
    await table.wait(HOUR)
    result, told = table.messages()[-2:]
    assert "Failure, 1 strain" in text(result)
    assert (table.pinged(result), labels(result)) == ({"ann"}, ["Rope: 4→5, success", "Keep it"])
    assert f"I skipped {table.bob.mention} and {table.cat.mention}" in told.content


async def test_a_players_call_never_costs_the_absent_strain(table):
    await table.create(table.ann, "Mara")
    card = await table.call(table.ann, by=table.bob)
    assert "GM or its caller" in await table.refused(table.ann.click(card, label="Resolve now"))
    assert "after its reminder" in await table.refused(table.bob.click(card, label="Resolve now"))
    await table.wait(DAY)
    await table.tap(table.bob, card, "Resolve now")
    assert "skipped" in text(card)
    assert table.dice.rolled == []


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("90m", 90 * MINUTE),
        ("36 Hours", 36 * HOUR),
        (" 2d ", 2 * DAY),
        ("1d 12h", 36 * HOUR),
        ("1 day and 2 hours", 26 * HOUR),
        ("1.5h", 90 * MINUTE),
        ("5 min", 5 * MINUTE),
        ("30 days", 30 * DAY),
    ],
)
async def test_spans_are_read_as_people_type_them(table, typed, seconds):
    card = await table.challenge(deadline=typed)
    assert f"<t:{int(table.env.now().timestamp()) + seconds}:f>" in text(card)


async def test_a_span_that_cannot_be_used_is_refused_with_examples(table):
    bad = {
        "ambiguous": ["12", "1.5"],
        "can't read": ["soon", "12:00", "1..2h", "{x}", "1 month"],
        "5 minutes to 30 days": ["4m", "31d", "-2h", "9" * 40 + "d"],
    }
    for cause, spans in bad.items():
        for span in spans:
            refusal = await table.refuse(table.gm, "wid call", attribute="composure", deadline=span)
            assert cause in refusal
            assert "`36 hours`" in refusal


async def test_three_ignored_in_an_hour_stop_a_players_alerts_but_not_a_gms(table):
    for _ in range(5):
        await table.challenge(table.cat, table.bob, by=table.cat)
    assert (len(table.dms(table.bob)), len(table.dms(table.cat))) == (3, 5)
    assert table.pinged(await table.call(table.bob, table.ann, by=table.cat)) == {"ann"}
    await table.create(table.cat, "Cy")
    assert table.pinged(await table.do(table.cat, "wid assist", player=table.bob)) == set()
    for _ in range(4):
        assert table.pinged(await table.call(table.bob)) == {"bob"}
    await table.wait(HOUR)
    assert table.pinged(await table.call(table.bob, by=table.cat)) == {"bob"}


async def test_a_caller_has_at_most_25_open_and_can_cancel_from_waiting(table):
    for _ in range(25):
        await table.do(table.gm, "wid call", attribute="composure", player=table.ann)
    assert "25 open" in await table.refuse(
        table.gm, "digits challenge", attacker=table.ann, rating=1
    )
    waiting = await table.do(table.gm, "waiting")
    await table.tap(table.gm, waiting, "Next")
    chosen = controls(waiting)[-1]["options"][0]["value"]
    assert answer(await table.gm.select(waiting, [chosen])).content == "#11 is cancelled."
    await table.challenge()


async def test_waiting_covers_this_server_or_in_a_dm_all_of_them(table):
    card = await table.challenge()
    await table.tap(table.bob, card, "3")
    other = table.env.create_guild("Other")
    ann_there, inn = other.add_member(table.ann.user), other.create_text_channel("inn")
    there = await table.do(
        ann_there, "wid call", attribute="composure", player=ann_there, where=inn
    )

    here = await table.do(table.ann, "waiting")
    assert here.ephemeral
    assert (f"/{card.id})" in text(here), f"/{there.id})" in text(here)) == (True, False)
    everywhere = text(answer(await table.ann.user.slash("waiting")))
    assert f"/{card.id})" in everywhere
    assert f"/{there.id})" in everywhere
    callers = text(await table.do(table.gm, "waiting"))
    assert (table.ann.mention in callers, table.bob.mention in callers) == (True, False)
    assert f"waits on {table.ann.mention}" in text(await table.do(table.bob, "waiting"))
    assert "Nothing" in text(await table.do(table.cat, "waiting"))


async def test_an_idle_bot_makes_no_requests(table):
    await table.challenge()
    await table.wait(2 * DAY + 1)
    before = len(table.env.http_requests)
    await table.wait(5 * DAY)
    assert len(table.env.http_requests) == before
