"""Turns a row of the outbox into a message: its state is loaded, and then drawn."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

from bot.core import outbox
from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery.message import Message
from bot.i18n import speaking, spoken, tr
from bot.manage import post_calls

State = TypeVar("State")
Load = Callable[[Transaction, OutboxMessage], Awaitable[State | None]]


async def _stored_facts(tx: Transaction, outgoing: OutboxMessage) -> Any:
    return outgoing.facts


def of_subject(read: Callable[[Transaction, int | None], Awaitable[State | None]]) -> Load[State]:
    """Load a card by reading the one thing that it is about."""
    return lambda tx, outgoing: read(tx, outgoing.subject_id)


@dataclass(frozen=True)
class Card(Generic[State]):
    """How one kind of message is loaded and drawn. `load` returns None if it is not needed now."""

    draw: Callable[[State], Message]
    load: Load[State] = _stored_facts
    is_long: bool = False  # if so, the sender draws it in a thread
    follows: MessageKind | None = None  # the card that it replies to, if not its subject's first
    # Whether it may be for someone whom it does not mention, such as a GM standing in for another.
    names_its_readers: bool = False


Cards = Mapping[MessageKind, Card[Any]]


@dataclass(frozen=True)
class LoadedMessage:
    """An outbox message with all the state that it needs, so no transaction waits on Discord."""

    outgoing: OutboxMessage
    card: Card[Any]
    state: Any = field(repr=False)
    replies_to: int | None  # its subject's card
    post_id: int | None  # the player's post that it is for, and replies to instead
    language: str = field(default_factory=spoken)

    def _draw(self) -> Message:
        with speaking(self.language):
            return self.card.draw(self.state)

    @cached_property
    def _drawn(self) -> Message:
        try:
            return self._draw()
        except OSError as error:  # Pillow's, which would pass for the network's and be retried
            raise RuntimeError(f"A {self.outgoing.kind} could not be drawn") from error

    def draw_ahead(self) -> None:
        with suppress(Exception):  # `message` will meet the same error, where it can be handled
            _ = self._drawn

    async def drawn_in_thread(self) -> "LoadedMessage":
        # Not through `_drawn`: before Python 3.12, all loaded messages share that property's lock.
        drawn = await asyncio.to_thread(self._draw)
        return replace(self, card=Card(lambda _: drawn))

    def message(self, *, as_response: bool = False) -> Message:
        """The message as drawn, with a link to its card where it cannot be a reply to it."""
        with speaking(self.language):
            return self._with_notes(self._drawn, as_response=as_response)

    def _with_notes(self, message: Message, *, as_response: bool) -> Message:
        outgoing = self.outgoing
        if self.post_id and (post := link(outgoing, self.post_id)) not in message.content:
            message = _with_note(message, tr("For [this post](<{link}>)", link=post))
        unnamed = [tag for each in outgoing.pings if (tag := f"<@{each}>") not in message.content]
        if unnamed and self.card.names_its_readers:
            message = _with_note(message, tr("For {people}", people=" ".join(unnamed)))
        if outgoing.user_id and outgoing.is_fallback:
            return replace(_with_note(message, self._apology(message)), rows=())
        if outgoing.user_id or (as_response and self.replies_to):
            card = link(outgoing, self.replies_to)
            return _with_note(message, f"[{tr('Go to the card')}]({card})")
        return message

    def _apology(self, message: Message) -> str:
        place = f"<#{self.outgoing.channel_id}>"
        apology = tr("I couldn't post this in {place}, so here it is.", place=place)
        promise = tr("I'll try again. Its caller can reach its buttons with `/waiting` there.")
        return f"{apology} {promise}" if message.repost_if_deleted else apology


def _with_note(message: Message, note: str) -> Message:
    return replace(message, content=f"{message.content}\n-# {note}")


def link(place: outbox.Place, message_id: int | None) -> str:
    channel = f"https://discord.com/channels/{place.guild_id}/{place.channel_id}"
    return f"{channel}/{message_id}" if message_id else channel


async def load_message(tx: Transaction, cards: Cards, outgoing: OutboxMessage) -> LoadedMessage:
    card, state, replies_to = cards[outgoing.kind], outgoing.state, None
    if state is None:  # otherwise it is a subject's first card, fresh from the action that made it
        if outgoing.subject_id and (outgoing.user_id or not outgoing.message_id):
            replies_to = await outbox.card_id(tx, outgoing.subject_id, card.follows)
        state = await card.load(tx, outgoing)
    post_id = await post_calls.post_of(tx, outgoing, state)
    return LoadedMessage(outgoing, card, state, replies_to, post_id)
