"""Faults that SimCord can stage. test_network_faults.py has those that need a real process."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from bot.client import CARDS
from bot.core.messages import MessageKind
from tests.support.table import HOUR, answer, id_of, number_of, text


async def test_a_reveal_waits_out_an_outage_and_a_restart(table, monkeypatch):
    monkeypatch.setattr("bot.delivery.sender.BACKOFF", (600,))
    card = await table.challenge()
    table.fail_sends(table.channel, 0, status=503)
    await table.tap(table.ann, card, "2")
    await table.tap(table.bob, card, "9")
    await table.restart()
    assert not table.saying("Attacker wins")
    table.mend_discord()
    await table.wait(HOUR)
    assert len(table.saying("Attacker wins")) == 1


async def test_a_result_whose_answer_is_lost_is_posted_with_the_same_dice(table):
    await table.create(table.ann, "Mara")
    table.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    table.dice.next(2, 2, 3, 5)
    await table.ann.slash(table.channel, "wid test", attribute="athleticism")
    await table.wait(10)
    assert len(table.saying("Success, 3 strain")) == 1
    assert (len(table.dice.rolled), await table.strain("Mara")) == (4, 3)


@pytest.mark.logs_errors
async def test_an_unexpected_error_is_logged_apologised_for_and_changes_nothing(table, caplog):
    await table.create(table.ann, "Mara")
    card = await table.challenge()
    table.dice.next(99, 99)  # no die has this face
    assert "Sorry" in await table.refuse(table.ann, "wid test", attribute="composure")
    assert "Sorry" in await table.refused(table.ann.click(card, label="Random"))
    assert caplog.text.count("Traceback") == 2


@pytest.mark.logs_errors
async def test_one_action_failing_does_not_undo_those_that_share_its_commit(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")
    await table.create(table.cat, "Cy")
    card = await table.call(table.ann, table.bob, table.cat)
    table.dice.next(1, 1, 1, 1, 99, 1, 1, 4, 4)
    await table.at_once(
        card, *[(who, id_of(card, "Roll")) for who in (table.ann, table.bob, table.cat)]
    )
    assert [await table.strain(name) for name in ("Mara", "Bo", "Cy")] == [4, 0, 2]
    assert table.query("SELECT number FROM tests ORDER BY number") == [(2,), (3,)]


async def test_a_button_that_names_nothing_here_is_answered(table):
    card = await table.challenge()
    other = table.env.create_guild("Other", owner=table.gm.user)
    gm_there, inn = other.add_member(table.gm.user), other.create_text_channel("inn")
    there = await table.do(gm_there, "digits challenge", attacker=gm_there, rating=1, where=inn)
    assert "no longer have" in await table.refused(
        table.stale(gm_there, there, id_of(card, "Cancel"))
    )
    assert "no longer have" in await table.refused(table.stale(table.ann, card, "digits:throw:1:1"))
    assert "/help" in await table.refused(table.stale(table.ann, card, "from-another-bot"))


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("wid test", {"attribute": "composure"}),
        ("character list", {}),
        ("game log", {}),
        ("game settings", {}),
    ],
)
async def test_a_command_that_needs_a_server_says_so_in_a_dm(table, command, options):
    assert "needs a server" in await table.refused(table.ann.user.slash(command, **options))


async def test_help_works_in_a_dm(table):
    assert "two games" in text(answer(await table.ann.user.slash("help")))


@pytest.mark.logs_errors
async def test_a_message_that_discord_calls_malformed_is_kept_and_holds_up_no_other(table, caplog):
    card = await table.challenge()
    table.fail_sends(table.channel, 50035, status=400, times=1)
    await table.tap(table.gm, card, "Resolve now")
    await table.tap(table.gm, await table.challenge(), "Cancel")
    assert "Could not deliver a reveal" in caplog.text
    assert (len(table.saying(" wins")), len(table.saying("cancelled this"))) == (0, 1)
    await table.restart()
    assert len(table.saying(" wins")) == 1


@pytest.mark.parametrize("code", [0, 40004, 40333])
async def test_a_block_that_passes_loses_nothing(table, monkeypatch, code):
    monkeypatch.setattr("bot.delivery.sender.BACKOFF", (600,))
    card = await table.challenge()
    table.fail_sends(table.channel, code, times=1)
    await table.tap(table.gm, card, "Resolve now")
    await table.wait(HOUR)
    assert (len(table.saying(" wins")), len(table.dms(table.ann))) == (1, 1)


@pytest.mark.parametrize("code", [50013, 160002, 400001])
async def test_a_reveal_goes_as_plain_text_if_that_is_all_that_is_allowed(table, code):
    card = await table.challenge(stakes="The key")
    table.fail_sends(table.channel, code, times=1)
    table.env.inject_error(
        "PATCH", f"/channels/{table.channel.id}/messages/*", status=403, code=code
    )
    await table.tap(table.ann, table.dms(table.ann)[0], "2")
    assert ("has thrown" in card.content, card.embeds) == (True, [])
    await table.tap(table.bob, card, "9")
    assert ("The key" in table.last().content, table.last().attachments) == (True, [])


async def leave_two_reveals_unsent(table, monkeypatch):
    """Both wait in one channel, as after an outage."""
    monkeypatch.setattr("bot.delivery.sender.BACKOFF", (600,))
    cards = [await table.challenge(), await table.challenge()]
    table.fail_sends(table.channel, 0, status=503)
    for card in cards:
        await table.tap(table.gm, card, "Resolve now")
    table.mend_discord()


def damage(table, sql):
    with closing(sqlite3.connect(table.database)) as connection, connection:
        assert connection.execute(sql).rowcount == 1


@pytest.mark.logs_errors
@pytest.mark.parametrize(
    "change", ["kind = 'sonnet'", "facts = '{'", "pings = CAST(x'ff' AS TEXT)"]
)
async def test_a_row_that_cannot_be_read_is_kept_and_holds_up_no_other(table, monkeypatch, change):
    await leave_two_reveals_unsent(table, monkeypatch)
    first = "SELECT min(id) FROM messages WHERE kind = 'reveal'"
    damage(table, f"UPDATE messages SET {change} WHERE id = ({first})")
    await table.wait(HOUR)
    assert [number_of(each) for each in table.saying(" wins")] == [2]
    assert len(table.query("SELECT id FROM messages WHERE owed")) == 1


@pytest.mark.logs_errors
async def test_a_row_that_cannot_be_drawn_holds_up_no_other(table, monkeypatch):
    await leave_two_reveals_unsent(table, monkeypatch)
    reveal, drawn = CARDS[MessageKind.REVEAL], []

    def draw_all_but_the_first(state):
        drawn.append(state)
        if state == drawn[0]:
            raise OSError("encoder error")  # which is how Pillow fails
        return reveal.draw(state)

    monkeypatch.setitem(CARDS, MessageKind.REVEAL, replace(reveal, draw=draw_all_but_the_first))
    await table.wait(HOUR)
    assert [number_of(each) for each in table.saying(" wins")] == [2]


@pytest.mark.logs_errors
async def test_a_card_whose_row_cannot_be_read_is_replaced_and_play_goes_on(table):
    await table.challenge()
    damage(table, "UPDATE messages SET pings = '[' WHERE kind = 'challenge'")
    await table.tap(table.ann, table.dms(table.ann)[0], "2")
    assert "has thrown" in table.last().content


async def test_a_timer_that_cannot_be_read_holds_up_no_other(table):
    await table.challenge(deadline="1h")
    damage(table, "INSERT INTO timers (subject_id, kind, due_at) VALUES (1, 'sonnet', 1)")
    await table.wait(2 * HOUR)
    assert table.saying(" wins")
