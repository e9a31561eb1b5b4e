"""Pays the outbox: each row once, in order within its lane, whatever fails on the way."""

import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable

import discord

from bot.delivery import cards, failures
from bot.delivery.cards import Cards, Parcel
from bot.delivery.failures import Failure
from bot.delivery.lanes import Lanes
from bot.delivery.post import Post
from bot.delivery.turns import Turns, now
from bot.game import outbox, users
from bot.game.owed import Owed
from bot.game.table import chasing, fallbacks
from bot.game.turn import Turn

log = logging.getLogger(__name__)

BACKOFF = (1, 2, 10, 30, 60, 300)
# An answer that went astray can still land for 3 seconds, and a row's time is rounded down.
ANSWER_WINDOW = 4


class Courier:
    def __init__(self, client: discord.Client, turns: Turns, known_cards: Cards) -> None:
        self._turns = turns
        self._cards = known_cards
        self._post = Post(client, turns)
        self._lanes = Lanes(self._drain)
        self._held: Counter[str] = Counter()  # by nonce: rows whose handler is still running
        self._in_doubt: set[int] = set()  # rows that Discord may already have
        self._broken: set[int] = set()  # rows that hit a bug, kept for the release that mends it
        self._setbacks: Counter[int] = Counter()  # by lane
        turns.after_commit.append(lambda turn: self._wake_for([*turn.posts, *turn.edits]))

    async def start(self) -> None:
        """The last process may have been stopped between any send and its record."""
        for row_id, lane in await self._turns.play(outbox.backlog):
            self._in_doubt.add(row_id)
            self._lanes.wake(lane)

    async def close(self, patience: float) -> None:
        await self._lanes.close(patience)

    def hold(self, rows: Iterable[Owed]) -> None:
        self._held.update(owed.nonce for owed in rows)

    def release(self, rows: list[Owed]) -> None:
        for owed in rows:
            self._held[owed.nonce] -= 1
            if not self._held[owed.nonce]:
                del self._held[owed.nonce]
        self._wake_for(rows)

    async def pack(self, turn: Turn, owed: Owed) -> Parcel:
        return await cards.pack(turn, self._cards, owed)

    async def pay_by_answer(self, owed: Owed, answer: Callable[[], Awaitable[int | None]]) -> None:
        """Let a held row go as an interaction's answer. If that fails, its lane takes over."""
        # An earlier edit that is still on its way may land after this one, and undo it.
        alone = owed.id not in self._in_doubt and self._held[owed.nonce] == 1
        self._in_doubt.add(owed.id)
        try:
            if sent := await answer():
                await self._turns.play(lambda turn: outbox.paid(turn, owed, sent, current=alone))
                if alone:
                    self._in_doubt.discard(owed.id)
        except failures.MISHAPS as error:
            log.warning("An answer failed (%s); the courier takes over", failures.describe(error))

    def _wake_for(self, rows: Iterable[Owed]) -> None:
        for owed in rows:
            if owed.nonce not in self._held:
                self._lanes.wake(owed.lane)

    async def _drain(self, lane: int) -> float | None:
        try:
            while parcel := await self._turns.play(lambda turn: self._next(turn, lane)):
                if (wait := self._answer_in_flight(parcel.owed)) > 0:
                    return wait
                if not await self._attempt(parcel):
                    break
                self._setbacks.pop(lane, None)
        except failures.MISHAPS as error:
            delay = BACKOFF[min(self._setbacks[lane], len(BACKOFF) - 1)]
            self._setbacks[lane] += 1
            log.warning(
                "Delivery to %d failed (%s); retrying in %d s",
                lane,
                failures.describe(error),
                delay,
            )
            return delay
        return None

    async def _next(self, turn: Turn, lane: int) -> Parcel | None:
        while owed := await outbox.next_in(turn, lane, skipping=self._broken):
            if owed.nonce in self._held:
                break
            try:
                return await self.pack(turn, owed)
            except failures.MISHAPS:
                raise
            except Exception:
                self._set_aside(owed)
        return None

    def _answer_in_flight(self, owed: Owed) -> float:
        if owed.interaction_id is None or owed.message_id or owed.created_at > now():
            return 0
        return owed.created_at + ANSWER_WINDOW - now()

    async def _attempt(self, parcel: Parcel) -> bool:
        """False if the lane must rest until something new is sent in it."""
        try:
            await self._deliver(parcel)
        except failures.MISHAPS as error:
            failure = failures.sort(error)
            if failure is Failure.PASSING:
                raise
            if failure is Failure.ARCHIVED and parcel.owed.message_id:
                return False
            if failure is Failure.MALFORMED:
                self._set_aside(parcel.owed)
                return True
            log.info(
                "Gave up on a %s in %d (%s)",
                parcel.owed.kind,
                parcel.owed.lane,
                failures.describe(error),
            )
            await self._turns.play(lambda turn: _give_up(turn, parcel, failure))
        except Exception:
            self._set_aside(parcel.owed)
        self._in_doubt.discard(parcel.owed.id)
        return True

    async def _deliver(self, parcel: Parcel) -> None:
        owed = parcel.owed
        in_doubt = owed.id in self._in_doubt
        if parcel.state is None:
            await self._drop(parcel, may_be_there=in_doubt and not owed.message_id)
            return
        if owed.message_id:
            self._in_doubt.add(owed.id)
        await self._lanes.take_turn()
        channel = await self._post.address(owed)
        if message_id := owed.message_id:
            await self._post.edit(channel, parcel, message_id)
            await self._turns.play(lambda turn: outbox.paid(turn, owed, message_id))
            return
        found = await self._post.find(channel, parcel) if in_doubt else None
        self._in_doubt.add(owed.id)
        sent = found or await self._post.send(channel, parcel)
        # A repeated nonce is answered with the old message, so only a first try is surely current.
        await self._turns.play(lambda turn: _note_sent(turn, owed, sent, current=not in_doubt))

    async def _drop(self, parcel: Parcel, *, may_be_there: bool) -> None:
        """A message left off the record would be mistaken for the next one in its lane."""
        owed = parcel.owed
        if may_be_there:
            await self._lanes.take_turn()
            if found := await self._post.find(await self._post.address(owed), parcel):
                await self._turns.play(lambda turn: outbox.note_sent(turn, owed, found))
        await self._turns.play(lambda turn: outbox.drop(turn, owed))

    def _set_aside(self, owed: Owed) -> None:
        log.exception("Could not deliver a %s; it will be tried again at the next start", owed.kind)
        self._broken.add(owed.id)


async def _note_sent(turn: Turn, owed: Owed, message_id: int, *, current: bool) -> None:
    await outbox.paid(turn, owed, message_id, current=current)
    await outbox.note_sent(turn, owed, message_id)


async def _give_up(turn: Turn, parcel: Parcel, failure: Failure) -> None:
    owed = parcel.owed
    if parcel.state is None:
        await outbox.drop(turn, owed)
        return
    if failure is Failure.MESSAGE_GONE and owed.message_id:
        replace_it = outbox.post_again if parcel.message().vital else outbox.drop
        await replace_it(turn, owed)
        return
    await fallbacks.give_up(turn, owed)
    if failure is Failure.CHANNEL_GONE and owed.user_id:
        await users.keep_dm_channel(turn, owed.user_id, None)
    elif failure is Failure.CHANNEL_GONE:
        await chasing.lose_channel(turn, owed.channel_id)
