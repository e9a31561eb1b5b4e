"""What the outbox offers to every game."""

import discord
import pytest

from bot.client import CARDS
from bot.core import outbox
from bot.core.messages import MessageKind
from bot.delivery.cards import Card
from bot.delivery.message import Message
from bot.delivery.queues import QueueWorkers
from bot.rounds import rounds
from tests.support.table import number_of


async def play(table, action):
    """Run an action as the bot's own work, which is all that SimCord waits for."""
    with table.env._bot_scope():
        result = await table.env.bot.responder.play(action)
    await table.env.settle()
    return result


def is_silent(table, message):
    flags = table.env.backend.get_message(message.channel_id, message.id).flags
    return bool(flags & discord.MessageFlags.suppress_notifications.flag)


async def test_a_silent_card_stays_silent_when_it_waits_out_a_restart(table):
    card = await table.challenge()

    async def post_another(tx):
        challenge = await rounds.numbered(tx, table.guild.id, number_of(card))
        outbox.post_card(tx, MessageKind.CHALLENGE, challenge, silent=True)

    table.fail_sends(table.channel, 0, status=503, times=1)
    await play(table, post_another)
    await table.restart()
    assert [is_silent(table, each) for each in table.messages()] == [False, True]


async def test_cards_of_several_subjects_are_refreshed_together(table):
    await table.create(table.ann, "Mara")
    cards = [await table.roll(table.ann), await table.call(table.bob)]
    await table.roll(table.ann)
    subjects = table.query("SELECT id FROM rounds UNION SELECT id FROM tests WHERE number = 1")

    async def refresh(tx):
        tx.mark_stale(*(subject for (subject,) in subjects))
        await outbox.queue_edits(tx)
        return {outgoing.message_id for outgoing in tx.edits}

    assert await table.env.bot.responder.play(refresh) == {card.id for card in cards}


async def test_a_first_card_links_to_a_later_one_in_one_edit_and_again_if_that_is_replaced(
    table, monkeypatch
):
    card = await table.challenge()
    challenge = await table.env.bot.responder.play(
        lambda tx: rounds.numbered(tx, table.guild.id, number_of(card))
    )

    async def load_link(tx, outgoing):
        return f"See {await outbox.card_id(tx, outgoing.subject_id, MessageKind.ALL_IN)}"

    monkeypatch.setitem(CARDS, MessageKind.CHALLENGE, Card(Message, load_link))
    monkeypatch.setitem(
        CARDS, MessageKind.ALL_IN, Card(lambda facts: Message(facts, repost_if_deleted=True))
    )

    async def sum_up(tx):
        tx.mark_stale(challenge.id)
        outbox.post_card(tx, MessageKind.ALL_IN, challenge, facts="Ending 1", is_linked=True)

    async def touch_summary(tx):
        tx.mark_stale(challenge.id, kind=MessageKind.ALL_IN)

    earlier = len(table.env.http_requests)
    await play(table, sum_up)
    assert card.content == f"See {table.last().id}"
    assert len(table.env.http_requests) - earlier == 2

    table.env.backend.delete_message(table.channel.id, table.last().id)
    await play(table, touch_summary)
    assert (table.last().content, card.content) == ("Ending 1", f"See {table.last().id}")


async def test_a_closed_pad_is_edited_once_by_a_row_that_names_nobody(table, monkeypatch):
    await table.tap(table.gm, await table.challenge(), "Cancel")
    await table.challenge()
    over, live = table.dms(table.ann)
    closed = Card(lambda facts: Message(f"Closed #{facts['number']}"))
    monkeypatch.setitem(CARDS, MessageKind.CANCELLATION, closed)

    await play(table, lambda tx: outbox.close_dms(tx, table.ann.id, MessageKind.CANCELLATION))

    assert (live.content, live.components) == ("Closed #2", [])
    assert "Cancelled" in over.content
    assert table.query("SELECT id FROM messages WHERE message_id = ?", live.id) == []


@pytest.mark.parametrize(("challenges", "is_urgent"), [(2, True), (8, False)])
async def test_dozens_of_edits_at_once_are_background_work(
    table, monkeypatch, challenges, is_urgent
):
    for _ in range(challenges):
        await table.challenge(deadline="1d")
    wake, urgencies = QueueWorkers.wake, set()

    def watched(workers, queue_id, *, urgent=False, ahead=False):
        urgencies.add(urgent)
        wake(workers, queue_id, urgent=urgent, ahead=ahead)

    monkeypatch.setattr(QueueWorkers, "wake", watched)
    await table.do(table.gm, "game pause")
    assert urgencies == {is_urgent}
    assert table.query("SELECT id FROM messages WHERE owed") == []
