"""The number pads, the menu of targets, Again, Swap sides, and the forms that pick a party."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.characters import adjusting
from bot.core.text import NOTE_LIMIT
from bot.delivery.message import Menu, Message, TextBox
from bot.digits import calls, challenges, sealed, throwing
from bot.digits.calls import CallOptions
from bot.digits.exchanges import Exchange
from bot.digits.throwing import WhichTarget, WhoThrows
from bot.games.parties import PartyForm
from bot.i18n import tr
from bot.rounds.again import prepare
from bot.rules import digits
from cogs.digits import call_cards, cards, sealed_cards
from cogs.ui import controls, figures, forms, people
from cogs.ui import rounds as round_cards
from cogs.ui.acting import announce, anywhere, is_private, play, rewrite, update
from cogs.ui.base import Click, Interaction
from cogs.ui.forms import picked
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.places import point_out_stray_post, require_reach, warn_of_borrowed_sheets
from cogs.ui.routes import Route


@asynccontextmanager
async def keeping_the_number(interaction: Interaction, number: int) -> AsyncIterator[None]:
    """A question undoes the throw that met it, so its number is stored afterwards."""
    try:
        yield
    except (WhichTarget, WhoThrows) as question:
        await anywhere.play(
            interaction, throwing.hold, question.call.id, number, question.thrower.has_attacked
        )
        raise


async def throw(interaction: Interaction, challenge_id: int, number: int) -> None:
    guild_id = interaction.guild_id
    # A DM is private already, so there the pad itself can show the throw.
    answer = anywhere.confirm if guild_id else anywhere.update_or
    async with keeping_the_number(interaction, number):
        await answer(
            interaction,
            cards.confirmation,
            challenges.throw,
            guild_id,
            challenge_id,
            number or None,
        )


async def throw_in_challenge_as(
    interaction: Interaction, challenge_id: int, number: int, _target_id: int, *chosen: int
) -> None:
    options = interaction.guild_id, challenge_id, number or None, controls.chosen_character(chosen)
    await anywhere.rewrite(interaction, cards.confirmation, challenges.throw, *options)


async def again(interaction: Interaction, challenge_id: int, swap: int) -> None:
    await require_reach(interaction)
    await announce(interaction, challenges.again, challenge_id, swap=bool(swap))


async def throw_in_call(
    interaction: Interaction, call_id: int, number: int, target_id: int | None = None
) -> None:
    options = interaction.guild_id, call_id, number or None, target_id
    async with keeping_the_number(interaction, number):
        if interaction.guild_id and not (target_id or is_private(interaction)):
            await anywhere.update_and(interaction, _if_quiet, calls.throw, *options)
        else:  # a pad shows the result itself, and a private question gives way to it
            answer = anywhere.rewrite if target_id else anywhere.update_or
            await answer(interaction, call_cards.thrown, calls.throw, *options)


def _if_quiet(exchange: Exchange) -> Message | None:
    return call_cards.thrown(exchange) if exchange.quiet else None


async def throw_as(
    interaction: Interaction, call_id: int, number: int, target_id: int, *chosen: int
) -> None:
    await anywhere.rewrite(
        interaction,
        call_cards.thrown,
        calls.throw,
        interaction.guild_id,
        call_id,
        number or None,
        target_id or None,
        controls.chosen_character(chosen),
    )


async def aim(interaction: Interaction, call_id: int, target_id: int) -> None:
    await anywhere.update_or(
        interaction, call_cards.aimed, calls.aim, interaction.guild_id, call_id, target_id
    )


async def call_party(interaction: Interaction, form_id: int) -> None:
    target_ids = [int(each) for each in picked(interaction, "targets")]
    party = party_of(interaction)
    await warn_of_borrowed_sheets(interaction, party)
    await announce(
        interaction,
        calls.call_party,
        form_id,
        party,
        target_ids,
        forms.ticked(interaction, "quiet"),
    )
    await point_out_stray_post(interaction)


async def call_again(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await announce(interaction, calls.again, call_id)


async def ask_what_changes(interaction: Interaction, call_id: int) -> None:
    last, party = await play(interaction, prepare, call_id)
    terms, sides = CallOptions.of(last), {"attack": tr("They attack"), "defend": tr("They defend")}
    ratings = {str(each): figures.rating(each) for each in digits.RATINGS}
    await ask_for_party(
        interaction,
        tr("The next round"),
        Route.DIGITS_CHANGED,
        PartyForm(last.id, [each.id for each in party]),
        Menu(tr("Side"), "side", sides, chosen=[list(sides)[terms.defend]], as_radio=True),
        Menu(tr("Rating"), "rating", ratings, chosen=[str(terms.rating)], as_radio=True),
        TextBox(tr("Stakes"), "stakes", last.note, NOTE_LIMIT, is_tall=True),
        forms.quiet_box(last.quiet),
    )


async def call_as_changed(interaction: Interaction, call_id: int) -> None:
    stakes = await people.as_seen(interaction, forms.entered(interaction, "stakes"))
    rating, side = (forms.entered(interaction, name) for name in ("rating", "side"))
    async with forms.losing_nothing(interaction, stakes):
        await require_reach(interaction)
        order = calls.order(CallOptions(int(rating), defend=side == "defend"), stakes, "default")
        order = replace(order, quiet=forms.ticked(interaction, "quiet"))
        await announce(interaction, calls.change, call_id, party_of(interaction), order)


async def seal(interaction: Interaction, form_id: int, number: int, post_id: int) -> None:
    if post_id:
        await round_cards.require_post(interaction, post_id)
    owner_id = interaction.guild.owner_id if interaction.guild else None
    await rewrite(interaction, sealed_cards.thrown, sealed.throw, form_id, number or None, owner_id)


async def rate(interaction: Interaction, round_id: int, rating: int) -> None:
    is_lent = interaction.message and interaction.message.flags.ephemeral  # by /waiting
    await (announce if is_lent else update)(interaction, sealed.rate, round_id, rating)


async def points_party(interaction: Interaction, form_id: int) -> None:
    await announce(interaction, adjusting.adjust_party, "points", form_id, party_of(interaction))


CLICKS: dict[Route, Click] = {
    Route.THROW: throw,
    Route.THROW_AS: throw_in_challenge_as,
    Route.AGAIN: again,
    Route.CALL_THROW: throw_in_call,
    Route.CALL_THROW_AS: throw_as,
    Route.AIM: aim,
    Route.DIGITS_PARTY: call_party,
    Route.DIGITS_AGAIN: call_again,
    Route.DIGITS_CHANGE: ask_what_changes,
    Route.DIGITS_CHANGED: call_as_changed,
    Route.SEAL: seal,
    Route.RATE: rate,
    Route.POINTS_PARTY: points_party,
}
