"""/game log: a page of this channel's results, or all of them as a file."""

from collections.abc import AsyncIterator
from functools import partial

from bot.delivery.message import Document, Message
from bot.game.digits.challenges import exchange_of, verdict
from bot.game.prompts import Prompt, Status
from bot.game.refusal import Refusal
from bot.game.table import log, log_file
from bot.game.wid.results import Result
from cogs.ui import paging, strain, words
from cogs.ui.base import Interaction
from cogs.ui.paging import PAGE
from cogs.ui.people import actor_of
from cogs.ui.routes import Route
from cogs.ui.words import counted, escape, mention, tag

# Those whose file is being written. One each bounds the time and memory that a person can take.
_being_served: set[int] = set()


async def page(interaction: Interaction, character_id: int, number: int) -> Message:
    """A page of the log. `character_id` is 0 for everyone's results."""
    channel_id = _readable_channel(interaction)
    found = await interaction.client.dealer.play(
        lambda turn: log.entries(
            turn, channel_id, character_id or None, most=PAGE + 1, skip=number * PAGE
        )
    )
    if not found and not number:
        return _empty(character_id)
    more = len(found) > PAGE
    return Message(
        paging.heading("**Results** in this channel, newest first", number, more=more),
        [_test(each) if isinstance(each, Result) else _challenge(each) for each in found[:PAGE]],
        words.OPEN,
        rows=[paging.turners(Route.LOG, character_id, page=number, more=more)],
    )


async def whole(interaction: Interaction, character_id: int) -> Message:
    """The log as a file."""
    if interaction.user.id in _being_served:
        raise Refusal("I'm still writing your last log. Ask again once you have it.")
    _being_served.add(interaction.user.id)
    try:
        with log_file.LogFile(interaction.filesize_limit) as file:
            async for piece in _pieces(interaction, character_id):
                file.add(piece.entries)
            if not file.count:
                return _empty(character_id)
            story = f"{counted(file.count, 'result')} from this channel, oldest first."
            return Message(story, document=Document(*file.finish()))
    finally:
        _being_served.remove(interaction.user.id)


async def _pieces(interaction: Interaction, character_id: int) -> AsyncIterator[log.Piece]:
    """Reads the log in short transactions, so that other tables play on in between."""
    channel_id, number = _readable_channel(interaction), 0
    while piece := await interaction.client.dealer.play_piece(
        partial(
            log.piece_after, channel_id=channel_id, character_id=character_id or None, number=number
        )
    ):
        yield piece
        number = piece.last_number


def _empty(character_id: int) -> Message:
    if character_id:
        return Message("That character has no results in this channel yet.")
    return Message("No results in this channel yet. `/wid test` or `/digits challenge` makes one.")


def _readable_channel(interaction: Interaction) -> int:
    channel_id = actor_of(interaction).channel_id
    if not interaction.permissions.read_message_history:
        raise Refusal(
            "The log is this channel's past, so it needs Read Message History. Ask an admin."
        )
    return channel_id


def _test(result: Result) -> str:
    outcome = strain.outcome(result.score.success, result.score.strain)
    said = f"{escape(result.name)}, {result.attribute}: {outcome}"
    if result.void:
        return _struck(result.number, said, result.corrected_by)
    if result.corrected_by is not None:
        said += f" (amended by {mention(result.corrected_by)})"
    return f"{tag(result.number)} {said}"


def _challenge(challenge: Prompt) -> str:
    exchange = exchange_of(challenge)
    assert exchange is not None
    sides = (
        f"{escape(seat.name) or mention(seat.player_id)} ({seat.throw})" for seat in challenge.seats
    )
    said = f"{' against '.join(sides)}: **{verdict(exchange)}**"
    if challenge.status is Status.VOID:
        return _struck(challenge.number, said, challenge.voided_by)
    return f"{tag(challenge.number)} {said}"


def _struck(number: int, said: str, by_id: int | None) -> str:
    return f"{tag(number)} ~~{said}~~ (voided by {mention(by_id)})"
