"""Sends the outbox's messages: decides which goes next in each queue, and when to try again."""

import logging
from collections import Counter
from collections.abc import Iterable

import discord

from bot.core import deliveries
from bot.core.messages import OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery import failures
from bot.delivery.api import DiscordApi, TooManyInvalidRequests
from bot.delivery.attempts import Attempts, Receipts, Respond
from bot.delivery.cards import Cards, LoadedMessage, load_message
from bot.delivery.failures import Failure
from bot.delivery.queues import Queues, QueueWorkers, Retries
from bot.delivery.transactions import Transactions, now
from bot.i18n import speaking

log = logging.getLogger(__name__)

BACKOFF = (1, 2, 10, 30, 60, 300)  # seconds to wait after each failure in a row
# A response that seemed to fail can still arrive for 3 seconds, and `created_at` is rounded down.
ANSWER_WINDOW = 4
_WAIT_AFTER_REFUSALS = 10
# Up to this many edits are urgent: the largest party's pads, their card and the last summary.
_MAX_URGENT_EDITS = 12


class Sender:
    """Delivers each outbox message once, in order within its channel or DM.

    Each commit hands it the rows that it wrote. It reads the outbox only at a start or a retry.
    """

    def __init__(self, client: discord.Client, transactions: Transactions, cards: Cards) -> None:
        self._transactions = transactions
        self._cards = cards
        self._queues = Queues()
        self._receipts = Receipts(transactions, on_failure=self._reread)
        self._workers = QueueWorkers(self._drain, on_idle=self._receipts.record_soon)
        self.retries = Retries(self._workers.wake)
        api = DiscordApi(client, transactions, self._workers.take_turn)
        self._attempts = Attempts(transactions, api, self._receipts)
        self._held: Counter[str] = Counter()  # by nonce: rows whose handler is still running
        self._broken: set[int] = set()  # rows that hit a bug, skipped until the next start
        self._failures: Counter[int] = Counter()  # by queue
        transactions.after_commit.append(self._take_over)

    async def start(self) -> None:
        """Queue what the last run left unsent. Any of it may have arrived without a record."""
        for row_id, queue_id in await self._transactions.play(deliveries.backlog):
            self._attempts.in_doubt.add(row_id)
            self._reread(queue_id)
        for refusing in await self._transactions.play(deliveries.refusing_queues):
            self.retries.note(*refusing)

    async def close(self, patience: float) -> None:
        await self._workers.close(patience)
        self.retries.close()
        await self._receipts.close()

    def hold(self, rows: Iterable[OutboxMessage]) -> None:
        """Keep rows from their queues until the interaction that made them has been answered."""
        self._held.update(outgoing.nonce for outgoing in rows)

    def release(self, rows: list[OutboxMessage]) -> None:
        """Let the queues send the rows that `hold` kept from them."""
        for outgoing in rows:
            self._held[outgoing.nonce] -= 1
            if not self._held[outgoing.nonce]:
                del self._held[outgoing.nonce]
        are_few = sum(bool(outgoing.message_id) for outgoing in rows) <= _MAX_URGENT_EDITS
        for outgoing in rows:
            is_to_be_sent = not (outgoing.message_id or outgoing.interaction_id)
            self._wake_for(outgoing, urgent=are_few or is_to_be_sent)
        if self._workers.is_idle:
            self._receipts.record_soon()

    async def load_message(self, tx: Transaction, outgoing: OutboxMessage) -> LoadedMessage:
        with speaking(await self._transactions.languages.of_message(tx, outgoing)):
            return await load_message(tx, self._cards, outgoing)

    async def deliver_as_response(self, outgoing: OutboxMessage, respond: Respond) -> None:
        """Send a held row as the interaction's response. If that fails, its queue sends it."""
        contested, settled = self._held[outgoing.nonce] > 1, False
        try:
            settled = await self._attempts.deliver_as_response(outgoing, respond, contested)
        except failures.TRANSIENT_ERRORS as error:
            log.warning("An answer failed (%s); the sender takes over", failures.describe(error))
        finally:
            self._queues.remove(outgoing)
            if not settled:
                self._queues.reread(outgoing.queue_id)

    def _take_over(self, tx: Transaction) -> None:
        """Queue the rows that an action has just committed."""
        if tx.db.erases:
            self._queues.reread_all()
        rows = [*tx.posts, *tx.edits]
        self._queues.add(outgoing for outgoing in rows if outgoing.id not in self._broken)
        # A card that changed before its send was on record may or may not have a message by now.
        self._queues.reread(*(each.queue_id for each in tx.edits if not each.message_id))
        for outgoing in rows:
            self._wake_for(outgoing)

    def _wake_for(self, outgoing: OutboxMessage, *, urgent: bool = False) -> None:
        if outgoing.nonce not in self._held and self._queues.has_any(outgoing.queue_id):
            is_news = outgoing.is_card and not outgoing.message_id  # such as a deadline's reveal
            self._workers.wake(outgoing.queue_id, urgent=urgent, ahead=is_news)

    def _reread(self, queue_id: int) -> None:
        self._queues.reread(queue_id)
        self._workers.wake(queue_id)

    async def _drain(self, queue_id: int) -> float | None:
        """Send all that a queue holds. Returns the seconds to wait, if it must be tried again."""
        try:
            while loaded := await self._next(queue_id):
                if (wait := self._wait_for_response(loaded.outgoing)) > 0:
                    return wait
                if not await self._attempt(loaded):
                    break
                self._failures.pop(queue_id, None)
        except TooManyInvalidRequests:
            self._queues.reread(queue_id)
            return _WAIT_AFTER_REFUSALS
        except failures.TRANSIENT_ERRORS as error:
            self._queues.reread(queue_id)
            delay = BACKOFF[min(self._failures[queue_id], len(BACKOFF) - 1)]
            self._failures[queue_id] += 1
            why = failures.describe(error)
            log.warning("Delivery to %d failed (%s); retrying in %d s", queue_id, why, delay)
            return delay
        return None

    async def _next(self, queue_id: int) -> LoadedMessage | None:
        """The queue's next row that can be read, unless it is held."""
        while True:
            outgoing = self._queues.first(queue_id)
            if self._must_record(queue_id, before=outgoing):
                await self._receipts.record()
            elif queue_id in self.retries.due:
                await self._transactions.play(lambda tx: deliveries.try_again(tx, queue_id))
                self.retries.due.remove(queue_id)
            elif queue_id in self._queues.unread:
                return await self._transactions.play(lambda tx: self._read_next(tx, queue_id))
            elif outgoing is None or outgoing.nonce in self._held:
                return None
            elif loaded := await self._take(outgoing):
                return loaded

    def _must_record(self, queue_id: int, *, before: OutboxMessage | None) -> bool:
        """Whether a queue's receipts must be on record before it goes on to a row, or stops.

        A send may wait only behind edits that do not link to it. So sends are recorded in order,
        which `DiscordApi.find` relies on, and each can reply to the last.
        """
        receipts = self._receipts.of(queue_id)
        if queue_id in self._queues.unread:
            return bool(receipts)
        edit_is_next = before and before.message_id
        sent = (each.outgoing for each in receipts if not each.outgoing.message_id)
        return any(outgoing.is_linked or not edit_is_next for outgoing in sent)

    async def _take(self, outgoing: OutboxMessage) -> LoadedMessage | None:
        """Load a queued row and remove it. None if an action has changed the queue meanwhile."""
        try:
            loaded = await self._transactions.read(lambda tx: self.load_message(tx, outgoing))
        except Exception as error:
            if failures.is_storage_trouble(error):
                raise
            self._set_aside(outgoing.id, outgoing.kind)
            self._queues.remove(outgoing)
            return None
        if self._queues.first(outgoing.queue_id) is not outgoing or outgoing.nonce in self._held:
            return None
        self._queues.remove(outgoing)
        return loaded

    async def _read_next(self, tx: Transaction, queue_id: int) -> LoadedMessage | None:
        while True:
            try:
                outgoing = await deliveries.next_in(tx, queue_id, skipping=self._broken)
                if outgoing is None:
                    self._queues.unread.discard(queue_id)
                if outgoing is None or outgoing.nonce in self._held:
                    return None
                return await self.load_message(tx, outgoing)
            except Exception as error:
                if failures.is_storage_trouble(error):
                    raise
                row_id = await deliveries.next_id_in(tx, queue_id, skipping=self._broken)
                self._set_aside(row_id, "message")

    def _wait_for_response(self, outgoing: OutboxMessage) -> float:
        """The seconds for which a failed response with this message could still arrive."""
        if outgoing.interaction_id is None or outgoing.message_id or outgoing.created_at > now():
            return 0
        return outgoing.created_at + ANSWER_WINDOW - now()

    async def _attempt(self, loaded: LoadedMessage) -> bool:
        """Try to deliver a message. True if the queue can go on. Raises a temporary failure."""
        outgoing = loaded.outgoing
        try:
            await self._attempts.deliver(loaded)
            if not outgoing.message_id and not outgoing.refusals and loaded.state is not None:
                self.retries.try_again(outgoing.queue_id)
        except TooManyInvalidRequests:
            raise
        except failures.TRANSIENT_ERRORS as error:
            self._queues.reread(outgoing.queue_id)
            match failures.sort(error):
                case Failure.TEMPORARY:
                    raise
                case Failure.ARCHIVED if outgoing.message_id:
                    return False  # until a send reopens the thread
                case Failure.MALFORMED:
                    self._set_aside(outgoing.id, outgoing.kind)
                case failure:
                    refusals, barred = outgoing.refusals + 1, failure is not Failure.BLOCKED
                    if await self._attempts.give_up(loaded, error):
                        self.retries.note(
                            outgoing.queue_id, outgoing.guild_id, refusals, barred=barred
                        )
        except Exception:
            self._set_aside(outgoing.id, outgoing.kind)
        return True

    def _set_aside(self, row_id: int, what: str) -> None:
        log.exception("Could not deliver a %s; it will be tried again at the next start", what)
        self._broken.add(row_id)
