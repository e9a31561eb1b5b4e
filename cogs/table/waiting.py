"""/waiting, a page at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from bot.delivery.cards import link
from bot.delivery.message import Button, Menu, Message
from bot.game.prompts import Prompt
from bot.game.table import waiting
from bot.game.table.waiting import Reader, Round, Wait
from bot.game.wid.offers import Offer
from bot.language import tr
from cogs.digits import sealed_cards
from cogs.ui import chase, paging, words
from cogs.ui.acting import anywhere
from cogs.ui.base import Interaction
from cogs.ui.paging import PAGE
from cogs.ui.people import actor_of
from cogs.ui.places import sight_of
from cogs.ui.routes import Route
from cogs.ui.waits import open_line, title_of
from cogs.ui.words import escape, labelled

_MOST_ROUNDS = 5
_MOST_IN_A_ROW = 5


async def page(interaction: Interaction, number: int) -> Message:
    user_id, guild_id = interaction.user.id, interaction.guild_id
    reader = Reader(actor_of(interaction), sight_of(interaction)) if guild_id else None
    found = await anywhere.play(
        interaction, waiting.waits, reader, skip=number * PAGE, most=PAGE + 1
    )
    offers: dict[Offer, int | None] = {}
    rounds: list[Round] = []
    if not number:
        offers = await anywhere.play(interaction, waiting.open_offers, guild_id, most=PAGE)
        rounds = await anywhere.play(interaction, waiting.last_rounds, guild_id, most=_MOST_ROUNDS)
    more, shown = len(found) > PAGE, found[:PAGE]
    sections = {
        tr("Waiting on you"): [open_line(wait, but=user_id) for wait in shown if wait.on_you],
        tr("You're waiting on"): [
            open_line(each, but=user_id) for each in shown if not each.on_you
        ],
        tr("Offers to assist"): [_offer(*each, user_id) for each in offers.items()],
        tr("Your rounds that can go on"): [*map(_round, rounds)],
    }
    detail = []
    for title, lines in sections.items():
        detail += [f"**{title}**", *(f"• {line}" for line in lines)] if lines else []
    rows: list[list[Button] | list[Menu]] = [paging.turners(Route.WAITING, page=number, more=more)]
    # The way out when a card cannot be reached: its thread is locked, say.
    own = [wait for wait in shown if wait.prompt.caller_id == user_id]
    if own and guild_id:
        labels = {str(wait.prompt.id): title_of(wait.prompt) for wait in own}
        rows.append([Menu(tr("Cancel one of yours"), Route.CANCEL.id(), labels)])
    rows += await _recover(interaction, own, rounds)
    rows += _lost_ratings(interaction, shown)
    if not (found or offers or number):
        return Message(_nothing(in_server=bool(guild_id)), detail, words.OPEN, rows=rows)
    title = tr("Open in this server") if guild_id else tr("Open in all your servers")
    return Message(paging.heading(f"⏳ {title}", number, more=more), detail, words.OPEN, rows=rows)


def _nothing(*, in_server: bool) -> str:
    if in_server:
        return tr("Nothing in this server waits on you, and you aren't waiting on anyone.")
    return tr("Nothing in any server waits on you, and you aren't waiting on anyone.")


async def _recover(
    interaction: Interaction, own: Sequence[Wait], rounds: Sequence[Round]
) -> list[list[Button]]:
    """Bring back the reader's latest card and summary here, and lend the buttons of any not shown.

    Discord does not tell the bot of a deleted message, so only an edit can find that out.
    """
    rows, here = [], interaction.channel_id
    for wait in [each for each in own if each.prompt.channel_id == here][-1:]:
        if not wait.card_id:
            resolve, cancel = chase.buttons(wait.prompt)
            is_sealed = wait.prompt.kind == "sealed_throw"  # which only a rating resolves
            rows.append(_lent(wait.prompt, [cancel] if is_sealed else [resolve, cancel]))
        await anywhere.play(interaction, waiting.bring_back, wait.prompt.id)
    for last in [each for each in rounds if each.call.channel_id == here]:
        dealer = interaction.client.dealer
        if not last.summary.message_id and (summary := await dealer.draw(last.summary)):
            rows.append(_lent(last.call, (each for row in summary.rows for each in row)))
        await anywhere.play(interaction, waiting.bring_back, last.call.id, last.summary.kind)
    return rows


def _lost_ratings(interaction: Interaction, waits: Sequence[Wait]) -> list[list[Button]]:
    """Lend a GM the ratings of one sealed throw here whose card is not shown."""
    lost = [
        each.prompt
        for each in waits
        if each.on_you and each.prompt.kind == "sealed_throw" and not each.card_id
        if each.prompt.channel_id == interaction.channel_id
    ]
    return [_lent(made, chain(*sealed_cards.ratings(made))) for made in lost[:1]]


def _lent(prompt: Prompt, controls: Iterable[Button | Menu]) -> list[Button]:
    buttons = [each for each in controls if isinstance(each, Button)][:_MOST_IN_A_ROW]
    return [replace(each, label=f"#{prompt.number} {each.label}") for each in buttons]


def _round(last: Round) -> str:
    call, message_id = last.call, last.summary.message_id
    if message_id:
        line = tr("[its summary]({link}) in {place}", link=link(call, message_id), place=_in(call))
    else:
        line = tr(
            "its summary is missing, and `/waiting` in {place} has its buttons", place=_in(call)
        )
    return labelled(f"#{call.number}", line)


def _offer(offer: Offer, card_id: int | None, reader_id: int) -> str:
    facts = {"name": escape(offer.helper_name), "link": link(offer, card_id), "place": _in(offer)}
    if offer.player_id == reader_id:
        return tr("{name} is to help you: [the offer]({link}) in {place}", **facts)
    return tr("{name} is to help another player: [the offer]({link}) in {place}", **facts)


def _in(subject: Prompt | Offer) -> str:
    return f"<#{subject.channel_id}>"
