"""What the cards of every kind of prompt have in common."""

from dataclasses import dataclass

from bot.delivery.message import Button
from bot.game import prompts, spans
from bot.game.owed import Owed
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.spans import MINUTE
from bot.game.turn import Turn
from bot.game.wid.calls import Ask
from bot.language import marked, tr
from cogs.ui.routes import Route
from cogs.ui.words import known_as, listed, who


async def load_prompt(turn: Turn, owed: Owed) -> Prompt | None:
    return await prompts.by_id(turn, owed.subject_id)


@dataclass(frozen=True)
class Wording:
    awaited: str
    how_to_answer: str
    for_the_absent: str


def wording(prompt: Prompt) -> Wording:
    match prompt.kind:
        case "challenge" | "digits_call":
            return Wording("DIGITS throw", "Tap a number on the card", "throw for")
        case "call" if attribute := Ask.of(prompt).attribute:
            absent = "roll for" if prompt.by_gm else "skip"
            return Wording(f"{attribute} test", "Tap Roll on the card", absent)
        case "call":
            return Wording("action", "Tap an attribute, Assist or Pass on the card", "pass for")


def seated(seat: Seat) -> str:
    """Who is in a seat, with a name beside the mention."""
    return who(seat.name, seat.player_id) if seat.name else known_as(seat.nickname, seat.player_id)


def unplayed(seat: Seat, to_do: str) -> str:
    """The line of a call's seat that has no result."""
    if seat.state is SeatState.AWAITED:
        return f"🌙 {seated(seat)}: away" if seat.away else f"⏳ {seated(seat)}: {to_do}"
    return f"➖ {seated(seat)}: {_WITHOUT_RESULT.get(seat.state, 'result voided')}"


_WITHOUT_RESULT = {
    SeatState.SKIPPED: "skipped",
    SeatState.EXCUSED: "excused",
    SeatState.PASSED: "passed",
    SeatState.SPARED: "not attacked",
    SeatState.NO_FOE: "excused",
}


def deadline(prompt: Prompt) -> list[str]:
    """The line about an open prompt's deadline or pause, if it has either."""
    due_at = prompt.deadline_at if prompt.awaited else None
    if not prompt.is_open:
        return []
    if prompt.held_at and due_at:
        left = spans.spelled(-(-(due_at - prompt.held_at) // MINUTE) * MINUTE)
        return ["⏸️ " + tr("Paused. The deadline is {span} after the game resumes.", span=left)]
    if prompt.held_at:
        return ["⏸️ " + tr("Paused. You can still answer, and no clock runs.")]
    if not due_at:
        return []
    when = f"<t:{due_at}:f> (<t:{due_at}:R>)"
    return [f"⏰ Deadline {when}. Then I {wording(prompt).for_the_absent} anyone absent."]


def sitting_out(call: Prompt) -> list[str]:
    """Whom Again left out of a round, and why."""
    why = {
        "down": marked("{player} is down"),
        "away": marked("{player} is away"),
        "gone": marked("{player} has left"),
    }
    absent = [
        tr(why[each.why], player=known_as(each.nickname, each.player_id))
        for each in call.sitting_out
    ]
    return ["-# " + tr("Left out: {reasons}.", reasons=listed(absent))] if absent else []


def buttons(prompt: Prompt) -> list[Button]:
    return [
        Button("Resolve now", Route.RESOLVE.id(prompt.id)),
        Button("Cancel", Route.CANCEL.id(prompt.id)),
    ]
