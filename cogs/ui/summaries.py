"""What the summaries of both games' rounds have in common."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.delivery.message import Button, Message
from bot.game.prompts import Prompt, SeatState
from bot.game.rounds import Totals
from bot.language import marked, tr
from cogs.ui import points, words
from cogs.ui.routes import Route
from cogs.ui.words import mentions, tag

_ROOM_FOR_COUNTERS = 2200  # enough for 25 with the longest names, if they have no notes


def superseded(call: Prompt) -> Message:
    said = tr("This summary no longer stands: a result was voided, which opened the round again.")
    return Message(f"{tag(call.number)} {said}")


def absences(call: Prompt, verb: str) -> list[str]:
    """Such as "I rolled for Ann." `verb` is "rolled" or "threw"."""
    absent, skipped = (
        [seat.player_id for seat in call.seats if seat.state is state]
        for state in (SeatState.ABSENT, SeatState.SKIPPED)
    )
    did = marked("I rolled for {players}." if verb == "rolled" else "I threw for {players}.")
    said = ((did, absent), (marked("I skipped {players}."), skipped))
    return [tr(template, players=mentions(ids)) for template, ids in said if ids]


def footer(totals: Totals) -> list[str]:
    """The counters, a line each."""
    counters = [f"🎯 {points.of_counter(each)}" for each in totals.counters]
    return words.fitted(counters, _ROOM_FOR_COUNTERS)


def buttons(call: Prompt, again: Route, *more: Button) -> Sequence[Sequence[Button]]:
    if call.sequel_id or call.game_ended:
        return []
    return [[Button(tr("Again"), again.id(call.id), ButtonStyle.primary), *more]]
