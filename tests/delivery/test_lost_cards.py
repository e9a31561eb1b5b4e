"""A card or summary that Discord refuses, or that someone deletes."""

import pytest

from tests.support.rounds import WON, roll, summaries, summary
from tests.support.table import DAY, HOUR, labels, text

NO_ACCESS = 50001


@pytest.fixture
async def table(table):
    await table.create(table.ann, "Mara")
    return table


async def refused_summary(table):
    card = await table.call(table.ann)
    table.fail_sends(table.channel, NO_ACCESS)
    table.dice.next(*WON)
    await table.tap(table.gm, card, "Resolve now")
    assert not summaries(table)


def sends(table):
    path = f"/channels/{table.channel.id}/messages"
    return sum((each.method, each.path) == ("POST", path) for each in table.env.http_requests)


async def test_a_caller_gets_the_refused_summary_of_their_own_tap_once(table):
    await refused_summary(table)
    await table.wait(DAY)
    await table.do(table.gm, "waiting")
    (told,) = table.dms(table.gm)
    assert ("📜" in told.content, "`/waiting`" in told.content) == (True, True)


async def test_waiting_has_the_buttons_of_a_refused_summary_which_is_then_not_needed(table):
    await refused_summary(table)
    listing = await table.do(table.gm, "waiting")
    assert "Roll" in labels(await table.tap(table.gm, listing, "#1 Again"))
    assert "#1:" not in text(await table.do(table.gm, "waiting"))
    table.mend_discord()
    await table.wait(HOUR)
    assert not summaries(table)
    assert table.query("SELECT id FROM messages WHERE refusals") == []


async def test_a_refused_summary_is_posted_once_it_can_be_even_after_a_restart(table):
    await refused_summary(table)
    await table.restart()
    table.mend_discord()
    await table.wait(DAY)
    (posted,) = summaries(table)
    assert "Roll" in labels(await table.tap(table.gm, posted, "Again"))


@pytest.mark.parametrize("sign", ["the channel changes", "a message gets through", "/waiting"])
async def test_a_closed_channel_is_left_alone_until_there_is_a_sign(table, sign):
    await refused_summary(table)
    before = sends(table)
    await table.wait(10 * DAY)
    await table.restart()
    await table.wait(10 * DAY)
    assert sends(table) - before == 6

    table.mend_discord()
    if sign == "the channel changes":
        table.env.backend.announce_channel_update(table.channel.id)
        await table.env.settle()
    elif sign == "a message gets through":
        await table.tap(table.gm, await table.challenge(), "Resolve now")
    else:
        await table.do(table.gm, "waiting")
    assert "Again" in labels(summary(table))


async def test_waiting_links_to_a_summary_and_brings_it_back_if_it_was_deleted(table):
    await roll(table, table.ann, await table.call(table.ann), WON)
    first = summary(table)
    said = first.content.splitlines()[0]
    assert f"/{first.id})" in text(await table.do(table.gm, "waiting"))
    assert "summary" not in text(await table.do(table.ann, "waiting"))
    table.env.backend.delete_message(table.channel.id, first.id)
    await table.do(table.gm, "waiting")
    (again,) = summaries(table)
    assert again.content.splitlines()[0] == said
    assert ("Again" in labels(again), table.pinged(again)) == (True, set())


async def test_an_open_card_that_cannot_be_replaced_goes_to_its_caller_once(table):
    card = await table.call(table.ann, table.bob)
    table.env.backend.delete_message(table.channel.id, card.id)
    table.fail_sends(table.channel, NO_ACCESS)
    await table.do(table.gm, "waiting")
    await table.roll(table.ann, *WON)
    (told,) = table.dms(table.gm)
    assert "calls on" in told.content
    await table.tap(table.gm, await table.do(table.gm, "waiting"), "#1 Resolve now")
    table.mend_discord()
    await table.wait(DAY)
    assert (len(summaries(table)), len(table.saying("calls on"))) == (1, 0)


async def test_a_card_whose_edit_was_refused_is_put_right_later(table):
    card = await table.challenge()
    edits = f"/channels/{table.channel.id}/messages/*"
    table.env.inject_error("PATCH", edits, status=403, code=NO_ACCESS, times=None)
    for player in (table.ann, table.bob):
        await table.tap(player, table.dms(player)[0], "2")
    assert "to throw" in card.content
    table.mend_discord()
    await table.wait(HOUR)
    assert ("Won by" in card.content, labels(card)) == (True, [])
