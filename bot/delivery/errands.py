"""Delivering one row so that it arrives once, and giving up on one that cannot arrive."""

import logging
from collections.abc import Awaitable, Callable

from bot.delivery import failures
from bot.delivery._receipts import Receipts
from bot.delivery.cards import Parcel
from bot.delivery.failures import Failure
from bot.delivery.post import Post
from bot.delivery.turns import Turns
from bot.game import outbox, users
from bot.game.events import PlaceLost
from bot.game.outbox import Receipt
from bot.game.owed import Owed
from bot.game.running import places
from bot.game.table import fallbacks
from bot.game.turn import Turn

log = logging.getLogger(__name__)


class Errands:
    """Makes each attempt at a row, and records how it went, or leaves that to `receipts`.

    A row is in doubt from the moment Discord may have it until Discord says that it does.
    """

    def __init__(self, turns: Turns, post: Post, receipts: Receipts | None = None) -> None:
        self._turns = turns
        self._post = post
        self._receipts = receipts or Receipts(turns, lambda lane: None)
        self._in_doubt: set[int] = set()

    def doubt(self, row_id: int) -> None:
        self._in_doubt.add(row_id)

    async def answer(
        self, owed: Owed, carry: Callable[[], Awaitable[int | None]], *, contested: bool
    ) -> bool:
        """Deliver a row as an answer, and say whether that settles it.

        It is `contested` if another answer redraws the same card.
        """
        # An earlier edit that is still on its way may land after this one, and undo it.
        alone = not contested and owed.id not in self._in_doubt
        self.doubt(owed.id)
        sent = await carry()
        if not sent:
            return False
        if owed.message_id:
            self._receipts.add(Receipt(owed, sent, alone))
        else:  # at once, since the action's other messages link or reply to it
            await self._turns.play(lambda turn: outbox.paid(turn, owed, sent, current=alone))
        if alone:
            self._in_doubt.discard(owed.id)
        return alone

    async def deliver(self, parcel: Parcel) -> None:
        if parcel.card.is_long:
            parcel = await parcel.drawn_in_thread()
        owed = parcel.owed
        tried_before = owed.id in self._in_doubt
        self.doubt(owed.id)
        if _is_moot(parcel):
            await self._drop(parcel, may_be_there=tried_before and not owed.message_id)
        elif owed.message_id:
            await self._post.edit(parcel, owed.message_id)
            self._receipts.add(Receipt(owed, owed.message_id))
        else:
            found = await self._post.find(parcel) if tried_before else None
            sent = found or await self._post.send(parcel)
            # A repeated nonce is answered with the old message: only a first try is surely current.
            self._receipts.add(Receipt(owed, sent, current=not tried_before))
        self._in_doubt.discard(owed.id)

    async def give_up(self, parcel: Parcel, error: Exception) -> bool:
        """Whether the row is kept, to be tried again."""
        owed = parcel.owed
        log.info("Gave up on a %s in %d (%s)", owed.kind, owed.lane, failures.describe(error))
        kept = await self._turns.play(lambda turn: _give_up(turn, parcel, failures.sort(error)))
        self._in_doubt.discard(owed.id)
        return kept

    async def _drop(self, parcel: Parcel, *, may_be_there: bool) -> None:
        """Drop a row, recording any earlier send, which would be mistaken for the lane's next."""
        if may_be_there and (found := await self._post.find(parcel)):
            await self._turns.play(lambda turn: outbox.note_sent(turn, parcel.owed, found))
        await self._turns.play(lambda turn: outbox.drop(turn, parcel.owed))


def _is_vital(parcel: Parcel) -> bool:
    return parcel.owed.is_card and not parcel.owed.user_id and parcel.message().vital


def _is_moot(parcel: Parcel) -> bool:
    """Whether it has nothing left to say, or was refused and play has since gone on without it."""
    was_refused = parcel.owed.refusals and not parcel.owed.message_id
    return parcel.state is None or bool(was_refused and not _is_vital(parcel))


async def _give_up(turn: Turn, parcel: Parcel, failure: Failure) -> bool:
    owed = parcel.owed
    if _is_moot(parcel):
        await outbox.drop(turn, owed)
    elif failure is Failure.MESSAGE_GONE and owed.message_id:
        await (outbox.post_again if _is_vital(parcel) else outbox.drop)(turn, owed)
    elif failure is Failure.CHANNEL_GONE:
        await fallbacks.give_up(turn, owed)
        if owed.user_id:
            await users.keep_dm_channel(turn, owed.user_id, None)
        else:
            # It was deleted unheard, as when the bot was down.
            await turn.emit(PlaceLost(owed.guild_id, owed.channel_id))
            await places.lose(turn, owed.channel_id)
    else:
        is_kept = bool(owed.is_card and owed.message_id) or _is_vital(parcel)
        await fallbacks.give_up(turn, owed, for_now=is_kept)
        return is_kept
    return False
