"""Finding a subject's cards, to reply or link to them."""

from collections.abc import Sequence

from bot.game.outbox._rows import NOT_LOST, SELECTED, readable
from bot.game.owed import Kind, Owed
from bot.game.turn import Turn


async def first_card(turn: Turn, subject_id: int | None, kind: Kind | None = None) -> Owed | None:
    """The card in the channel that a subject's other messages reply or link to.

    That is its latest card of `kind` if it has one, and otherwise the one that it began with.
    """
    cards = await turn.once(channel_cards, subject_id)
    if of_kind := [card for card in cards if card.kind is kind]:
        return max(of_kind, key=lambda card: card.id)
    return min(
        cards, key=lambda card: (card.kind is Kind.STALL, card.is_linked, card.id), default=None
    )


async def channel_cards(turn: Turn, subject_id: int | None) -> list[Owed]:
    rows = await turn.db.all(
        f"""SELECT {SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND {NOT_LOST}""",
        subject_id,
    )
    return [*readable(rows)]


async def last_card(turn: Turn, subject_id: int, *, but: Sequence[Kind]) -> Owed | None:
    """A subject's latest card for its channel, even if Discord refused it."""
    rows = await turn.db.all(
        f"""SELECT {SELECTED} FROM messages
            WHERE subject_id = ? AND is_card AND +user_id IS NULL AND kind NOT IN ?
            ORDER BY id DESC LIMIT 1""",
        subject_id,
        but,
    )
    return next(readable(rows), None)


async def card_id(turn: Turn, subject_id: int | None, kind: Kind | None = None) -> int | None:
    """The Discord message that `first_card` is, once it has been posted."""
    card = await first_card(turn, subject_id, kind)
    return card.message_id if card else None


async def dm_cards(turn: Turn, subject_id: int) -> set[int]:
    """Who has, or is about to have, a card of this subject in their DMs."""
    rows = await turn.db.all(
        "SELECT user_id FROM messages WHERE subject_id = ? AND is_card AND +user_id", subject_id
    )
    return {row["user_id"] for row in rows}
