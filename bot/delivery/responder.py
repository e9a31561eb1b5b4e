"""Runs each action: commits it, answers its interaction, and leaves the rest to the sender."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import discord

from bot.core import outbox
from bot.core.messages import OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery import answers
from bot.delivery.cards import LoadedMessage, link
from bot.delivery.message import Message
from bot.delivery.sender import Sender
from bot.delivery.transactions import Action, Transactions
from bot.delivery.uptime import Uptime
from bot.i18n import tr

T = TypeVar("T")


class Responder:
    """Runs an action and answers its interaction.

    Where it can, it sends one outbox message as the response, which is not rate-limited.
    """

    def __init__(self, transactions: Transactions, sender: Sender, uptime: Uptime) -> None:
        self._transactions = transactions
        self._sender = sender
        self._uptime = uptime

    async def play(self, action: Action[T]) -> T:
        """Run an action and return its result. The caller must answer the interaction."""
        await self._uptime.before_tap()
        return await self._transactions.play(action, urgent=True)

    async def snapshot(self, reading: Action[T]) -> T:
        """Run a reading that may be long. The caller must answer the interaction."""
        return await self._transactions.snapshot(reading)

    async def draw(self, outgoing: OutboxMessage) -> Message | None:
        """Draw an outbox message as it would look now, for a handler that shows part of it."""
        loaded = await self.play(lambda tx: self._sender.load_message(tx, outgoing))
        return None if loaded.state is None else loaded.message()

    async def respond(
        self,
        interaction: discord.Interaction,
        action: Action[T],
        choose: Callable[[discord.Interaction, Transaction], OutboxMessage | None],
        otherwise: Callable[[T], Message | None] | None = None,
        then: Callable[[T], Message | None] | None = None,
    ) -> None:
        """Run an action, and answer with the outbox message that `choose` picks.

        If it picks none, the answer is private: `otherwise`, else `then`, else a word that it is
        done. If it does pick one, `then` follows in private.
        """
        held: list[OutboxMessage] = []

        async def act(tx: Transaction) -> tuple[LoadedMessage | Message | None, T]:
            result = await action(tx)
            await outbox.queue_edits(tx)
            # Held before the commit, so that no queue can get to them first. All of them wait,
            # because the others link or reply to the one that is the response.
            held.extend([*tx.posts, *tx.edits])
            self._sender.hold(held)
            for post in tx.posts:
                post.caused_by = interaction.id
            outgoing = choose(interaction, tx)
            return await self._response(interaction, tx, outgoing) if outgoing else None, result

        try:
            answer, result = await self.play(act)
            if answer is None:
                draw = otherwise or then
                message = draw(result) if draw else None
                await answers.privately(interaction, message or _done(interaction, held))
                return
            if isinstance(answer, Message):
                await answers.privately(interaction, answer)
            else:
                send = partial(_send_as_response, interaction, answer)
                await self._sender.deliver_as_response(answer.outgoing, send)
        finally:
            self._sender.release(held)
        if then and (follow_up := then(result)):
            await answers.ephemeral(interaction, follow_up)

    async def _response(
        self, interaction: discord.Interaction, tx: Transaction, outgoing: OutboxMessage
    ) -> LoadedMessage | Message:
        """The outbox message as a response, or something else if its queue should send it.

        A response cannot reply to a player's post, and one to a tap on a private message shows as a
        reply to a deleted message.
        """
        loaded = await self._sender.load_message(tx, outgoing)
        if outgoing.message_id is None:
            is_unfit = loaded.post_id or answers.is_on_private_message(interaction)
            is_barred = outgoing.queue_id in self._sender.retries.barred
            if is_unfit and answers.can_post(interaction) and not is_barred:
                outgoing.tapped_by = interaction.user.id
                card = clicked_card(interaction, tx)
                return await self._response(interaction, tx, card) if card else _telling(outgoing)
            outgoing.interaction_id = interaction.id
        tx.db.meanwhile.append(loaded.draw_ahead)
        return loaded


def first_post(interaction: discord.Interaction, tx: Transaction) -> OutboxMessage | None:
    """The action's first new message, if that is for this channel.

    An action that sets `tx.private` is never answered with one, which would show its secret
    options. It redraws the card that was tapped, if there is one.
    """
    if tx.private:
        return clicked_card(interaction, tx)
    return tx.posts[0] if tx.posts and tx.posts[0].queue_id == interaction.channel_id else None


def clicked_card(interaction: discord.Interaction, tx: Transaction) -> OutboxMessage | None:
    clicked = interaction.message.id if interaction.message else 0
    return next((outgoing for outgoing in tx.edits[::-1] if outgoing.message_id == clicked), None)


def _done(interaction: discord.Interaction, rows: list[OutboxMessage]) -> Message:
    posts = [each for each in rows if each.caused_by == interaction.id]
    is_elsewhere = posts and posts[0].channel_id != interaction.channel_id
    return _telling(posts[0]) if is_elsewhere else Message(tr("Done."))


def _telling(outgoing: OutboxMessage) -> Message:
    return Message(tr("Done. I'm telling the table in {place}.", place=link(outgoing, None)))


async def _send_as_response(interaction: discord.Interaction, loaded: LoadedMessage) -> int | None:
    outgoing = loaded.outgoing
    if outgoing.message_id:
        await answers.edit(interaction, loaded.message(), outgoing.pings)
        return outgoing.message_id
    return await answers.post(interaction, loaded.message(as_response=True), outgoing.pings)
