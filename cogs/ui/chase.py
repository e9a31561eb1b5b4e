"""What the cards of every kind of prompt have in common."""

from dataclasses import dataclass

from bot.delivery.message import Button
from bot.game import prompts, spans
from bot.game.owed import Owed
from bot.game.prompts import Prompt, Seat, SeatState, Status
from bot.game.spans import MINUTE
from bot.game.turn import Turn
from bot.game.wid.calls import Ask
from bot.language import marked, tr
from cogs.ui import words
from cogs.ui.routes import Route
from cogs.ui.words import known_as, labelled, listed, who


async def load_prompt(turn: Turn, owed: Owed) -> Prompt | None:
    return await prompts.by_id(turn, owed.subject_id)


@dataclass(frozen=True)
class Wording:
    """What a prompt awaits, as a title, and two whole sentences."""

    awaited: str
    how_to_answer: str
    for_the_absent: str


def wording(prompt: Prompt) -> Wording:
    match prompt.kind:
        case "challenge" | "digits_call" | "fight_call":
            return Wording(
                tr("DIGITS throw"),
                tr("Tap a number on the card."),
                tr("Then I throw for anyone absent."),
            )
        case "sealed_throw":
            return Wording(tr("sealed throw"), tr("Tap a rating on its card."), "")
        case "call" if attribute := Ask.of(prompt).attribute:
            return Wording(
                tr("{attribute} test", attribute=words.attribute(attribute)),
                tr("Tap Roll on the card."),
                tr(
                    "Then I roll for anyone absent."
                    if prompt.by_gm
                    else "Then I skip anyone absent."
                ),
            )
        case "call":
            return Wording(
                tr("action"),
                tr("Tap an attribute, Assist or Pass on the card."),
                tr("Then I pass for anyone absent."),
            )


def seated(seat: Seat) -> str:
    """Who is in a seat, with a name beside the mention."""
    return who(seat.name, seat.player_id) if seat.name else known_as(seat.nickname, seat.player_id)


def unplayed(seat: Seat, to_do: str) -> str:
    """The line of a call's seat that has no result."""
    if seat.state is SeatState.AWAITED:
        icon, state = ("🌙", tr("away")) if seat.away else ("⏳", to_do)
        return labelled(f"{icon} {seated(seat)}", state)
    return labelled(
        f"➖ {seated(seat)}", tr(_WITHOUT_RESULT.get(seat.state, marked("result voided")))
    )


_WITHOUT_RESULT = {
    SeatState.SKIPPED: marked("skipped"),
    SeatState.EXCUSED: marked("excused"),
    SeatState.PASSED: marked("passed"),
    SeatState.SPARED: marked("not attacked"),
    SeatState.NO_FOE: marked("excused"),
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
    when = tr("Deadline {time} ({from_now}).", time=f"<t:{due_at}:f>", from_now=f"<t:{due_at}:R>")
    return [f"⏰ {when} {wording(prompt).for_the_absent}"]


def ending(call: Prompt) -> str:
    return tr("Cancelled." if call.status is Status.CANCELLED else "Finished.")


def whereabouts(prompt: Prompt) -> str:
    """For a DM, which may be one of many from several tables."""
    place = f"<#{prompt.channel_id}>"
    if prompt.game_name:
        return "-# " + tr("In {game}, {place}", game=words.bold(prompt.game_name), place=place)
    return "-# " + tr("In {place}", place=place)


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
        Button(tr("Resolve now"), Route.RESOLVE.id(prompt.id)),
        Button(tr("Cancel"), Route.CANCEL.id(prompt.id)),
    ]
