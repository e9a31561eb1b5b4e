"""What the cards and summaries of every kind of round have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import discord
from discord import ButtonStyle

from bot.core import durations, outbox
from bot.core.durations import MINUTE
from bot.core.errors import UserError
from bot.core.messages import OutboxMessage
from bot.core.outbox import Place
from bot.core.text import shortened
from bot.core.transaction import Transaction
from bot.delivery import failures
from bot.delivery.cards import Card, Load, link
from bot.delivery.message import Button, Menu, Message
from bot.i18n import N_, tr, tr_count
from bot.rounds import rounds
from bot.rounds.model import Participant, Round, RoundRules, Side, State, Status
from bot.rounds.totals import Totals
from bot.waiting.listing import Wait
from cogs.ui import words
from cogs.ui.base import Interaction
from cogs.ui.routes import Route
from cogs.ui.words import escape, known_as, labelled, lines, listed, mentions, tag, timestamp, who

T = TypeVar("T")

_NOTE_SHOWN = 80
_ROOM_FOR_COUNTERS = 2200  # enough for 25 with the longest names, if they have no notes
_ROOM_IN_ONE_LINE = 1000  # what ten of a quiet round's longest lines leave

_MAX_NAMED = 4


@dataclass(frozen=True)
class Wording:
    """How other messages speak of a round: a title for what it awaits, and whole sentences."""

    awaited: str
    how_to_answer: str
    for_the_absent: str = ""
    if_resolved: str = ""
    if_nobody_is_awaited: str = ""


class RoundView(ABC):
    """How one kind of round appears outside its own cards."""

    def __init__(self, rules: RoundRules) -> None:
        _VIEWS[rules] = self

    @abstractmethod
    def wording(self, round_: Round) -> Wording: ...

    @abstractmethod
    def reminder(self, round_: Round, players: str, count: int) -> str:
        """It is counted, since most languages have a plural "you"."""

    @abstractmethod
    def answer_rows(self, round_: Round, participant: Participant | None) -> list[list[Button]]:
        """The buttons that answer it, for use away from its card."""


_VIEWS: dict[RoundRules, RoundView] = {}


def view_of(round_: Round) -> RoundView:
    return _VIEWS[round_.rules]


def wording(round_: Round) -> Wording:
    return view_of(round_).wording(round_)


def named(side: Side) -> str:
    """A character and its player, or a player with their name beside the mention."""
    return who(side.name, side.player_id) if side.name else known_as(side.nickname, side.player_id)


def in_short(side: Side) -> str:
    return words.bold(side.name) if side.name else named(side)


def unplayed(participant: Participant, to_do: str) -> str:
    """The line of a call's participant that has no result."""
    if participant.state is State.AWAITED:
        icon, state = ("🌙", tr("away")) if participant.away else ("⏳", to_do)
        name = named(participant)
        name = tr("{figures}, down", figures=name) if participant.is_down else name
        return labelled(f"{icon} {name}", state)
    state = tr(_WITHOUT_RESULT.get(participant.state, N_("result voided")))
    return labelled(f"➖ {named(participant)}", state)


_WITHOUT_RESULT = {
    State.SKIPPED: N_("skipped"),
    State.EXCUSED: N_("excused"),
    State.PASSED: N_("passed"),
    State.SPARED: N_("not attacked"),
    State.NO_FOE: N_("excused"),
    State.DOWN: N_("down"),
}


def deadline(round_: Round) -> list[str]:
    """The line about an open round's deadline or pause, if it has either."""
    due_at = round_.deadline_at if round_.awaited else None
    if not round_.is_open:
        return []
    if round_.held_at and due_at:
        left = durations.spelled(-(-(due_at - round_.held_at) // MINUTE) * MINUTE)
        return ["⏸️ " + tr("Paused. The deadline is {span} after the game resumes.", span=left)]
    if round_.held_at:
        return ["⏸️ " + tr("Paused. You can still answer, and no clock runs.")]
    if not due_at:
        return []
    time, from_now = timestamp(due_at, "f"), timestamp(due_at)
    when = tr("Deadline {time} ({from_now}).", time=time, from_now=from_now)
    return [f"⏰ {when} {wording(round_).for_the_absent}"]


def ending(call: Round) -> str:
    return tr("Cancelled." if call.status is Status.CANCELLED else "Finished.")


def whereabouts(round_: Round) -> str:
    """For a DM, which may be one of many from several tables."""
    place = f"<#{round_.channel_id}>"
    if round_.game_name:
        return "-# " + tr("In {game}, {place}", game=words.bold(round_.game_name), place=place)
    return "-# " + tr("In {place}", place=place)


def sitting_out(call: Round) -> list[str]:
    """Who was left out of a round, and why. That may no longer be so, hence the past tense."""
    why = {
        "down": N_("{player} was down"),
        "away": N_("{player} was away"),
        "gone": N_("{player} had left"),
    }
    absent = [tr(why[it], player=known_as(name, id_)) for id_, name, it in call.sitting_out]
    return ["-# " + tr("Left out: {reasons}.", reasons=listed(absent))] if absent else []


def resolve_and_cancel(round_: Round) -> list[Button]:
    resolve = Button(tr("Resolve now"), Route.RESOLVE.id(round_.id))
    return [resolve, Button(tr("Cancel"), Route.CANCEL.id(round_.id))]


def absences(call: Round, verb: str) -> list[str]:
    """Such as "I rolled for Ann." `verb` is "rolled" or "threw"."""
    absent, skipped = (
        [each.player_id for each in call.participants if each.state is state]
        for state in (State.ABSENT, State.SKIPPED)
    )
    did = N_("I rolled for {players}." if verb == "rolled" else "I threw for {players}.")
    said = ((did, absent), (N_("I skipped {players}."), skipped))
    return [tr(template, players=mentions(ids)) for template, ids in said if ids]


def footer(call: Round, shown: Sequence[str]) -> list[str]:
    """A summary's counters: a line each, or for a quiet round one line for all."""
    if call.quiet and shown:
        return [f"🎯 {' · '.join(words.fitted(shown, _ROOM_IN_ONE_LINE))}"]
    return words.fitted([f"🎯 {each}" for each in shown], _ROOM_FOR_COUNTERS)


def call_card(
    call: Round,
    content: str,
    embed: Sequence[str],
    *,
    has_results: bool,
    rows: Sequence[Sequence[Button | Menu]],
    while_open: Sequence[str] = (),
) -> Message:
    """The frame of every call's card. Once it is over, it loses `rows` and `while_open`."""
    if call.is_open:
        embed = [*embed, *while_open]
        return Message(content, embed, words.OPEN, rows=rows, repost_if_deleted=True)
    rows = _when_over(call, has_results=has_results)
    return Message(lines(content, ending(call)), embed, words.OVER, rows=rows)


def summary_card(
    call: Round, totals: Totals, content: str, embed: Sequence[str], buttons: Sequence[Button]
) -> Message:
    """The frame of every summary. Details comes after its `buttons`."""
    if totals.superseded:
        said = tr(
            "This summary no longer stands: a result was voided, which opened the round again."
        )
        return Message(f"{tag(call.number)} {said}")
    return Message(
        f"{tag(call.number)} 📜 {content}",
        embed,
        words.OVER if call.is_last else words.OPEN,
        rows=[] if call.game_ended else [[*buttons, details_button(call)]],
        repost_if_deleted=call.is_latest,
    )


def again_buttons(call: Round, again: Route, change: Route) -> list[Button]:
    as_before = Button(tr("Again"), again.id(call.id), ButtonStyle.primary)
    return [as_before, Button(tr("Change…"), change.id(call.id))] if call.is_latest else []


def steering(call: Round) -> list[Button]:
    return [*resolve_and_cancel(call), details_button(call)]


def about(call: Round) -> str:
    """What a quiet round was for, to end its summary's heading."""
    return tr("“{text}”", text=escape(shortened(call.note, _NOTE_SHOWN))) if call.note else ""


def details_button(call: Round) -> Button:
    return Button(tr("Details"), Route.DETAILS.id(call.id))


def _when_over(call: Round, *, has_results: bool) -> list[list[Button]]:
    """The rows of a call's own card, once it is finished or cancelled."""
    is_empty = call.status is Status.CANCELLED and not has_results
    return [] if is_empty or call.game_ended else [[details_button(call)]]


@dataclass(frozen=True)
class _Shrunk:
    call: Round
    summary_id: int


def shrinking(draw: Callable[[T], Message], load: Load[T]) -> Card[T | _Shrunk]:
    """A call's card, which in a quiet round gives way to its summary once that is posted."""

    async def load_either(tx: Transaction, outgoing: OutboxMessage) -> T | _Shrunk | None:
        call = await rounds.by_id(tx, outgoing.subject_id)
        if call and call.quiet and call.status is Status.DONE:
            kind = call.rules.summary
            card = await outbox.first_card(tx, call.id, kind)
            if card and card.kind is kind and card.message_id:
                return _Shrunk(call, card.message_id)
        return await load(tx, outgoing)

    return Card(lambda it: _shrunk(it) if isinstance(it, _Shrunk) else draw(it), load_either)


def _shrunk(card: _Shrunk) -> Message:
    call = card.call
    said = tr("This round is over. [Its summary](<{link}>)", link=link(call, card.summary_id))
    content = lines(f"{tag(call.number)} {said}", *words.quoted(call.note))
    return Message(content, rows=_when_over(call, has_results=True))


def title_of(round_: Round) -> str:
    return f"#{round_.number} {wording(round_).awaited}"


def open_line(wait: Wait, *, but: int | None = None) -> str:
    """Its link, whom it waits on `but` for the reader, and when it is due."""
    round_ = wait.round_
    url, place = link(round_, wait.card_id), f"<#{round_.channel_id}>"
    parts = [tr("[{title}]({link}) in {place}", title=title_of(round_), link=url, place=place)]
    if others := [_awaited(each) for each in round_.awaited if each.player_id != but]:
        if len(others) > _MAX_NAMED:
            rest = len(others) - _MAX_NAMED + 1
            others[_MAX_NAMED - 1 :] = [tr_count("{count} more", "{count} more", rest)]
        said = N_("also waits on {people}" if wait.on_you else "waits on {people}")
        parts.append(tr(said, people=listed(others)))
    elif not round_.awaited or round_.rules.waits_for_gm:
        parts.append(wording(round_).if_nobody_is_awaited)
    if round_.held_at:
        parts.append(tr("paused"))
    elif round_.deadline_at:
        parts.append(tr("due {when}", when=timestamp(round_.deadline_at)))
    return " · ".join(parts)


def _awaited(participant: Participant) -> str:
    name = known_as(shortened(participant.nickname, 20), participant.player_id)
    return tr("{name} 🌙 away", name=name) if participant.away else name


def post_link(place: Place, post_id: int | None) -> list[str]:
    """A part for a result's line, if it is for a post."""
    return [tr("[the post](<{link}>)", link=link(place, post_id))] if post_id else []


def post_line(place: Place, post_id: int | None) -> str:
    """A line for a result's own card, if it is for a post."""
    return "-# " + tr("For [this post](<{link}>)", link=link(place, post_id)) if post_id else ""


async def require_post(interaction: Interaction, post_id: int) -> None:
    """Refuse a post that has been deleted. If Discord will not say, the roll goes on."""
    channel = interaction.client.get_partial_messageable(interaction.channel_id or 0)
    with suppress(*failures.TRANSIENT_ERRORS):
        try:
            await channel.fetch_message(post_id)
        except discord.NotFound as error:
            if failures.sort(error) is failures.Failure.MESSAGE_GONE:
                raise UserError(
                    "That post has been deleted, so nothing was rolled. If a bot posted it again "
                    "in character, use **Roll for this** on that one."
                ) from None
