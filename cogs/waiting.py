"""/waiting, reminders, Resolve now and Cancel."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain

from discord import ButtonStyle

from bot.core.messages import MessageKind, OutboxMessage
from bot.core.transaction import Transaction
from bot.delivery import answers
from bot.delivery.cards import Card, Cards, link, of_subject
from bot.delivery.message import Button, Menu, Message, PeopleMenu
from bot.i18n import N_, tr, tr_count
from bot.rounds import rounds
from bot.rounds.driver import Cancellation
from bot.rounds.model import Participant, Round
from bot.waiting import listing, reminders
from bot.waiting.listing import FinishedRound, Reader, Wait
from bot.waiting.reminders import HasResults
from bot.wid.assists import Assist
from cogs.ui import controls, words
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act, act_anywhere
from cogs.ui.base import Click, Feature, Interaction
from cogs.ui.controls import PAGE
from cogs.ui.people import actor_of
from cogs.ui.places import visibility_of
from cogs.ui.rounds import open_line, title_of
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, heads_up, labelled, lines, listed, mention, mentions, tag

_MAX_IN_A_ROW = 5
# By what players call the round, and why it was cancelled.
_CANCELLED = {
    "call": {
        "by hand": N_("{by} cancelled this call."),
        "excused": N_("{by} excused {player}, so this call is cancelled."),
        "gone": N_("This call is cancelled, because a player or its channel is gone."),
    },
    "challenge": {
        "by hand": N_("{by} cancelled this challenge."),
        "excused": N_("{by} excused {player}, so this challenge is cancelled."),
        "gone": N_("This challenge is cancelled, because a player or its channel is gone."),
        "fallen": N_("This challenge is cancelled: {name} is down or removed."),
    },
    "throw": {
        "by hand": N_("{by} cancelled this sealed throw. Its number was never shown."),
        "gone": N_("This sealed throw can no longer be rated, so it is cancelled, unseen."),
        "fallen": N_("This sealed throw is cancelled: {name} is down or removed."),
    },
}


async def waiting_page(interaction: Interaction, number: int) -> Message:
    user_id, guild_id = interaction.user.id, interaction.guild_id
    reader = Reader(actor_of(interaction), visibility_of(interaction)) if guild_id else None
    waits = act_anywhere(interaction, listing.waits, reader, skip=number * PAGE, most=PAGE + 1)
    found = await waits.run()
    offers: dict[Assist, int | None] = {}
    over: list[FinishedRound] = []
    if not number:
        offers = await act_anywhere(interaction, listing.open_assists, guild_id, most=PAGE).run()
        over = await act_anywhere(interaction, listing.last_rounds, guild_id).run()
    more, shown = len(found) > PAGE, found[:PAGE]
    sections = {
        tr("Waiting on you"): [open_line(wait, but=user_id) for wait in shown if wait.on_you],
        tr("You're waiting on"): [open_line(it, but=user_id) for it in shown if not it.on_you],
        tr("Offers to assist"): [_offer(*each, user_id) for each in offers.items()],
        tr("Your rounds that can go on"): [*map(_round, over)],
    }
    embed = []
    for title, items in sections.items():
        embed += [f"**{title}**", *(f"• {line}" for line in items)] if items else []
    pages = controls.page_buttons(Route.WAITING, page=number, more=more)
    rows: list[list[Button] | list[Menu]] = [pages]
    # The way out when a card cannot be reached: its thread is locked, say.
    own = [wait for wait in shown if wait.round_.caller_id == user_id]
    if own and guild_id:
        labels = {str(wait.round_.id): title_of(wait.round_) for wait in own}
        rows.append([Menu(tr("Cancel one of yours"), Route.CANCEL.id(), labels)])
    rows += await _recover(interaction, own, over)
    rows += _lost_ratings(interaction, shown)
    if not (found or offers or number):
        return Message(_nothing(in_server=bool(guild_id)), embed, words.OPEN, rows=rows)
    title = tr("Open in this server") if guild_id else tr("Open in all your servers")
    heading = controls.page_heading(f"⏳ {title}", number, more=more)
    return Message(heading, embed, words.OPEN, rows=rows)


def _nothing(*, in_server: bool) -> str:
    if in_server:
        return tr("Nothing in this server waits on you, and you aren't waiting on anyone.")
    return tr("Nothing in any server waits on you, and you aren't waiting on anyone.")


async def _recover(
    interaction: Interaction, own: Sequence[Wait], over: Sequence[FinishedRound]
) -> list[list[Button]]:
    """Bring back the reader's latest card and summary here, and lend the buttons of any not shown.

    Discord does not tell the bot of a deleted message, so only an edit can find that out.
    """
    rows, here = [], interaction.channel_id
    for wait in [each for each in own if each.round_.channel_id == here][-1:]:
        if not wait.card_id:
            resolve, cancel = round_cards.resolve_and_cancel(wait.round_)
            can_resolve = not wait.round_.rules.waits_for_gm
            rows.append(_lent(wait.round_, [resolve, cancel] if can_resolve else [cancel]))
        await act_anywhere(interaction, listing.bring_back, wait.round_.id).run()
    for last in [each for each in over if each.call.channel_id == here]:
        responder = interaction.client.responder
        if not last.summary.message_id and (summary := await responder.draw(last.summary)):
            rows.append(_lent(last.call, (each for row in summary.rows for each in row)))
        await act_anywhere(interaction, listing.bring_back, last.call.id, last.summary.kind).run()
    return rows


def _lost_ratings(interaction: Interaction, waits: Sequence[Wait]) -> list[list[Button]]:
    """Lend a GM the ratings of one sealed throw here whose card is not shown."""
    lost = [
        each.round_
        for each in waits
        if each.on_you and each.round_.rules.waits_for_gm and not each.card_id
        if each.round_.channel_id == interaction.channel_id
    ]
    return [_lent(it, chain(*round_cards.view_of(it).answer_rows(it, None))) for it in lost[:1]]


def _lent(call: Round, controls: Iterable[Button | Menu | PeopleMenu]) -> list[Button]:
    buttons = [each for each in controls if isinstance(each, Button)][:_MAX_IN_A_ROW]
    return [replace(each, label=f"#{call.number} {each.label}") for each in buttons]


def _round(last: FinishedRound) -> str:
    call, message_id = last.call, last.summary.message_id
    if message_id:
        line = tr("[its summary]({link}) in {place}", link=link(call, message_id), place=_in(call))
    else:
        line = tr(
            "its summary is missing, and `/waiting` in {place} has its buttons", place=_in(call)
        )
    return labelled(f"#{call.number}", line)


def _offer(offer: Assist, card_id: int | None, reader_id: int) -> str:
    facts = {"name": escape(offer.helper_name), "link": link(offer, card_id), "place": _in(offer)}
    if offer.player_id == reader_id:
        return tr("{name} is to help you: [the offer]({link}) in {place}", **facts)
    return tr("{name} is to help another player: [the offer]({link}) in {place}", **facts)


def _in(subject: Round | Assist) -> str:
    return f"<#{subject.channel_id}>"


async def resolve(interaction: Interaction, round_id: int) -> None:
    await act(interaction, reminders.resolve_now, round_id).update()


async def cancel(interaction: Interaction, round_id: int, confirmed: int = 0) -> None:
    cancelling = act(interaction, reminders.cancel, round_id, confirmed=bool(confirmed))
    # A question that has been answered too late loses its buttons.
    async with controls.redrawn_if_refused(interaction) if confirmed else nullcontext():
        await cancelling.update(
            otherwise=lambda it: Message(tr("#{number} is cancelled.", number=it))
        )


def _really_cancel(_: Interaction, question: HasResults) -> Message:
    call = question.call
    stand = tr_count(
        "Its {count} result will stand, with any damage and strain.",
        "Its {count} results will stand, with any damage and strain.",
        question.count,
    )
    rest = tr(
        "The enemies will not strike."
        if call.rules.outlasts_answers
        else "There will be no summary."
    )
    buttons = [
        Button(tr("Cancel the round"), Route.CANCEL.id(call.id, 1), ButtonStyle.danger),
        Button(tr("Keep"), Route.DISMISS.id()),
    ]
    return Message(f"{question.worded(str)} {stand} {rest}", rows=[buttons])


async def turn_waiting(interaction: Interaction, page: int) -> None:
    await answers.replace(interaction, await waiting_page(interaction, page))


@dataclass(frozen=True)
class Reminder:
    round_: Round
    awaited: list[int]


def reminder(due: Reminder) -> Message:
    view = round_cards.view_of(due.round_)
    said = view.reminder(due.round_, mentions(due.awaited), len(due.awaited))
    said += f" {view.wording(due.round_).how_to_answer}"
    return Message(lines(f"{tag(due.round_.number)} 🔔 {said}", *round_cards.deadline(due.round_)))


def stall(round_: Round) -> Message:
    opening = f"{tag(round_.number)} 🕰️ "
    if not round_.is_open or not round_.awaited:
        return Message(opening + tr("This had stalled, and has since moved on."))
    said = tr(
        "This call still waits on {players}."
        if round_.rules.summary
        else "This challenge still waits on {players}.",
        players=listed(map(_awaited, round_.awaited)),
    )
    buttons = round_cards.resolve_and_cancel(round_)[:1]
    if round_.rules.summary:
        buttons.append(Button(tr("Mark away"), Route.MARK_AWAY.id(round_.id)))
    return Message(lines(opening + said, round_cards.wording(round_).if_resolved), rows=[buttons])


def _awaited(participant: Participant) -> str:
    player = mention(participant.player_id)
    return tr("{player} (away)", player=player) if participant.away else player


def cancellation(facts: Cancellation) -> Message:
    why = "fallen" if "fallen" in facts else "gone" if facts["by_id"] is None else "by hand"
    sentences = _CANCELLED[facts["kind"]]
    why = "excused" if "excused_id" in facts and "excused" in sentences else why
    by, excused = mention(facts["by_id"]), mention(facts.get("excused_id"))
    said = tr(sentences[why], by=by, player=excused, name=bold(facts.get("fallen", "")))
    return Message(lines(f"{tag(facts['number'])} {said}", *heads_up(facts["told"])))


async def _load_reminder(tx: Transaction, outgoing: OutboxMessage) -> Reminder | None:
    """A reminder's round and people, less any who answered while it was held up."""
    round_ = await rounds.by_id(tx, outgoing.subject_id)
    awaited = [each.player_id for each in round_.awaited] if round_ else []
    still = [each for each in outgoing.pings if each in awaited]
    return Reminder(round_, still) if round_ and still else None


def _closed_pad(facts: dict[str, int]) -> Message:
    said = tr("This pad is closed, since I have forgotten you.")
    return Message(f"{tag(facts['number'])} {said}")


CARDS: Cards = {
    MessageKind.BLOCKED: Card(lambda _: Message(tr(answers.BLOCKED))),
    MessageKind.CLOSED_PAD: Card(_closed_pad),
    MessageKind.REMINDER: Card(reminder, _load_reminder),
    MessageKind.STALL: Card(stall, of_subject(rounds.by_id), names_its_readers=True),
    MessageKind.CANCELLATION: Card(cancellation),
}


CLICKS: dict[Route, Click] = {
    Route.RESOLVE: resolve,
    Route.CANCEL: cancel,
    Route.WAITING: turn_waiting,
}
FEATURE = Feature([], CARDS, CLICKS, {HasResults: _really_cancel})
