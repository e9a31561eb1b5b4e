"""What the outbox offers to every game."""

import discord

from bot.game import outbox, prompts
from bot.game.owed import Kind
from tests.table import number_of


def is_silent(table, message):
    flags = table.env.backend.get_message(message.channel_id, message.id).flags
    return bool(flags & discord.MessageFlags.suppress_notifications.flag)


async def test_a_silent_card_stays_silent_when_it_waits_out_a_restart(table):
    card = await table.challenge()

    async def post_another(turn):
        challenge = await prompts.numbered(turn, table.guild.id, number_of(card))
        outbox.post_card(turn, Kind.CHALLENGE, challenge, silent=True)

    table.fail_sends(table.channel, 0, status=503, times=1)
    await table.env.bot.dealer.play(post_another)
    await table.env.settle()
    await table.restart()
    assert [is_silent(table, each) for each in table.messages()] == [False, True]


async def test_cards_of_several_subjects_are_refreshed_together(table):
    await table.create(table.ann, "Mara")
    cards = [await table.roll(table.ann), await table.call(table.bob)]
    await table.roll(table.ann)
    subjects = table.query("SELECT id FROM prompts UNION SELECT id FROM tests WHERE number = 1")

    async def refresh(turn):
        await outbox.refresh(turn, *(subject for (subject,) in subjects), dms=False)
        return {owed.message_id for owed in turn.edits}

    assert await table.env.bot.dealer.play(refresh) == {card.id for card in cards}
