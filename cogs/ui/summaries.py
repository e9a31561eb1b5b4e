"""What the summaries of both games' rounds have in common."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.delivery.message import Button, Message
from bot.game.prompts import Prompt, SeatState
from bot.game.rounds import Totals
from cogs.ui import points, words
from cogs.ui.routes import Route
from cogs.ui.words import mentions, tag

_ROOM_FOR_COUNTERS = 2200  # enough for 25 with the longest names


def superseded(call: Prompt) -> Message:
    return Message(
        f"{tag(call.number)} This summary no longer stands: a result was voided, which opened "
        "the round again."
    )


def absences(call: Prompt, verb: str) -> list[str]:
    """Such as "I rolled for Ann." """
    said = {SeatState.ABSENT: f"I {verb} for", SeatState.SKIPPED: "I skipped"}
    whom = {state: [seat.player_id for seat in call.seats if seat.state is state] for state in said}
    return [f"{said[state]} {mentions(ids)}." for state, ids in whom.items() if ids]


def footer(totals: Totals) -> list[str]:
    """The counters, a line each, and when the totals were read, since play goes on."""
    counters = [f"🎯 {points.of_counter(each)}" for each in totals.counters]
    return [*words.fitted(counters, _ROOM_FOR_COUNTERS), f"-# Totals as of <t:{totals.read_at}:f>"]


def buttons(call: Prompt, again: Route, *more: Button) -> Sequence[Sequence[Button]]:
    if call.sequel_id or call.game_ended:
        return []
    return [[Button("Again", again.id(call.id), ButtonStyle.primary), *more]]
