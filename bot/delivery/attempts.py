"""Delivers one outbox message exactly once, and handles Discord's refusal of it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.core import deliveries, outbox
from bot.core.deliveries import Receipt
from bot.core.events import PlaceLost
from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery import failures
from bot.delivery.api import DiscordApi
from bot.delivery.cards import LoadedMessage
from bot.delivery.failures import Failure
from bot.delivery.transactions import Transactions
from bot.games import games
from bot.manage import places
from bot.rounds import rounds

# Seconds that a receipt may wait. After a crash, edits are repeated and sends are searched for.
LONGEST_WAIT = 0.25

log = logging.getLogger(__name__)

Respond = Callable[[], Awaitable[int | None]]  # returns the id of the response


class Receipts:
    """Collects the receipts of delivered messages, and stores several in one transaction.

    If storing fails, they are kept, and `on_failure` is called with the id of each one's queue.
    """

    def __init__(self, transactions: Transactions, on_failure: Callable[[int], None]) -> None:
        self._transactions = transactions
        self._on_failure = on_failure
        self._waiting: dict[int, Receipt] = {}  # by row
        self._recording = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._closed = False

    def add(self, receipt: Receipt) -> None:
        self._waiting[receipt.outgoing.id] = receipt
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(LONGEST_WAIT, self.record_soon)

    def of(self, queue_id: int) -> list[Receipt]:
        return [each for each in self._waiting.values() if each.outgoing.queue_id == queue_id]

    async def record(self) -> None:
        """Store every receipt that is waiting."""
        async with self._recording:
            if self._timer:
                self._timer.cancel()
            self._timer, taken = None, [*self._waiting.values()]
            if taken:
                await self._transactions.play(lambda tx: deliveries.record(tx, taken))
            for each in taken:
                if self._waiting[each.outgoing.id] is each:
                    del self._waiting[each.outgoing.id]

    def record_soon(self) -> None:
        if self._waiting and not self._closed:
            task = asyncio.create_task(self._try_recording(), name="receipts")
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(self._try_recording(), *self._tasks)

    async def _try_recording(self) -> None:
        try:
            await self.record()
        except failures.TRANSIENT_ERRORS:
            for queue_id in {each.outgoing.queue_id for each in self._waiting.values()}:
                self._on_failure(queue_id)


class Attempts:
    """Makes each attempt to deliver a message, and records how it went.

    A message is "in doubt" from the start of an attempt until Discord confirms that it arrived.
    """

    def __init__(self, transactions: Transactions, api: DiscordApi, receipts: Receipts) -> None:
        self._transactions = transactions
        self._api = api
        self._receipts = receipts
        self.in_doubt: set[int] = set()  # rows

    async def deliver_as_response(
        self, outgoing: OutboxMessage, respond: Respond, contested: bool
    ) -> bool:
        """Send a message as an interaction's response. True if nothing is left to do for it.

        It is `contested` if another response is redrawing the same card.
        """
        # An earlier edit that is still on its way may land after this one, and undo it.
        alone = not contested and outgoing.id not in self.in_doubt
        self.in_doubt.add(outgoing.id)
        if not (sent := await respond()):
            return False
        receipt = Receipt(outgoing, sent, alone)
        if outgoing.message_id:
            self._receipts.add(receipt)
        else:  # at once, since the action's other messages link or reply to it
            await self._transactions.play(lambda tx: deliveries.mark_delivered(tx, [receipt]))
        if alone:
            self.in_doubt.discard(outgoing.id)
        return alone

    async def deliver(self, loaded: LoadedMessage) -> None:
        if loaded.card.is_long:
            loaded = await loaded.drawn_in_thread()
        outgoing = loaded.outgoing
        tried_before = outgoing.id in self.in_doubt
        self.in_doubt.add(outgoing.id)
        if _is_obsolete(loaded):
            await self._drop(loaded, may_be_there=tried_before and not outgoing.message_id)
        elif outgoing.message_id:
            await self._api.edit(loaded, outgoing.message_id)
            self._receipts.add(Receipt(outgoing, outgoing.message_id))
        else:
            found = await self._api.find(loaded) if tried_before else None
            sent = found or await self._api.send(loaded)
            # A repeated nonce is answered with the old message: only a first try is surely current.
            self._receipts.add(Receipt(outgoing, sent, current=not tried_before))
        self.in_doubt.discard(outgoing.id)

    async def give_up(self, loaded: LoadedMessage, error: Exception) -> bool:
        """Handle a refusal. True if the message is kept, to be tried again later."""
        outgoing, why = loaded.outgoing, failures.describe(error)
        log.info("Gave up on a %s in %d (%s)", outgoing.kind, outgoing.queue_id, why)
        kept = await self._transactions.play(lambda tx: _give_up(tx, loaded, failures.sort(error)))
        self.in_doubt.discard(outgoing.id)
        return kept

    async def _drop(self, loaded: LoadedMessage, *, may_be_there: bool) -> None:
        """Delete a message. An earlier send of it is recorded, or it could pass for the next."""
        if may_be_there and (found := await self._api.find(loaded)):
            receipt = Receipt(loaded.outgoing, found)
            await self._transactions.play(lambda tx: deliveries.record_sends(tx, [receipt]))
        await self._transactions.play(lambda tx: deliveries.drop(tx, loaded.outgoing))


def _must_be_reposted(loaded: LoadedMessage) -> bool:
    outgoing = loaded.outgoing
    return outgoing.is_card and not outgoing.user_id and loaded.message().repost_if_deleted


def _is_obsolete(loaded: LoadedMessage) -> bool:
    """Whether its subject is gone, or it was refused and play has gone on without it."""
    was_refused = loaded.outgoing.refusals and not loaded.outgoing.message_id
    return loaded.state is None or bool(was_refused and not _must_be_reposted(loaded))


async def _give_up(tx: Transaction, loaded: LoadedMessage, failure: Failure) -> bool:
    outgoing = loaded.outgoing
    is_deleted = failure is Failure.MESSAGE_GONE and outgoing.message_id
    if _is_obsolete(loaded) or (is_deleted and not _must_be_reposted(loaded)):
        await deliveries.drop(tx, outgoing)
    elif is_deleted:
        await deliveries.post_again(tx, outgoing)
    elif failure is Failure.CHANNEL_GONE:
        await _fall_back(tx, outgoing, for_now=False)
        if outgoing.user_id:
            await deliveries.keep_dm_channel(tx, outgoing.user_id, None)
        else:
            # The bot missed the channel's deletion, perhaps because it was down.
            await tx.emit(PlaceLost(outgoing.guild_id, outgoing.channel_id))
            await places.lose(tx, outgoing.channel_id)
    else:
        is_kept = bool(outgoing.is_card and outgoing.message_id) or _must_be_reposted(loaded)
        await _fall_back(tx, outgoing, for_now=is_kept)
        if failure is Failure.BLOCKED and not (is_kept or outgoing.is_fallback):
            outbox.announce(tx, MessageKind.BLOCKED, outgoing, {}).is_fallback = True
        return is_kept
    return False


async def _fall_back(tx: Transaction, outgoing: OutboxMessage, *, for_now: bool) -> None:
    """Stop trying, and reach the people another way: a DM by a mention, a mention by a DM.

    A card that will be tried again (`for_now`) is also sent, once, to whoever called its round.
    """
    await deliveries.stop_trying(tx, outgoing, for_now=for_now)
    is_repeat = outgoing.is_fallback or outgoing.message_id or outgoing.refusals
    if is_repeat or (outgoing.silent and not for_now):
        return
    if outgoing.user_id:
        outbox.reroute(tx, outgoing, MessageKind.NUDGE, dm=None, pings=[outgoing.user_id])
        return
    told = outbox.people([*outgoing.pings, outgoing.tapped_by])
    if for_now and (round_ := await rounds.by_id(tx, outgoing.subject_id)):
        game = await games.by_id(tx, round_.game_id)
        told = outbox.people([*told, *game.on_behalf_of(round_.caller_id)])
    unwilling = await deliveries.refusing_dms(tx, told)
    for user_id in outbox.people(told, but=unwilling):
        outbox.reroute(tx, outgoing, outgoing.kind, dm=user_id, pings=[user_id])
