"""The number pads, the menu of targets, Again, Swap sides, and the forms that pick a party."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import replace

from bot.characters import adjusting
from bot.core.text import NOTE_LIMIT
from bot.delivery import answers
from bot.delivery.message import Menu, Message, TextBox
from bot.digits import calls, challenges, sealed, throwing
from bot.digits.calls import CallOptions
from bot.digits.fight_moves import NeedsPoints
from bot.digits.throwing import Tap, WhichTarget, WhoThrows
from bot.games.parties import PartyForm
from bot.i18n import tr
from bot.rounds import rounds
from bot.rounds.again import prepare
from cogs.digits import call_cards, cards, sealed_cards
from cogs.ui import controls, forms, guard, people
from cogs.ui import rounds as round_cards
from cogs.ui.acting import act, act_anywhere
from cogs.ui.base import Click, Interaction
from cogs.ui.people import ask_for_party, party_of
from cogs.ui.places import require_reach, start_round
from cogs.ui.routes import Route


@asynccontextmanager
async def keeping_the_number(interaction: Interaction, number: int) -> AsyncIterator[None]:
    """A question undoes the throw that met it, so its number is stored afterwards."""
    try:
        async with redrawing_the_pad(interaction):
            yield
    except (WhichTarget, WhoThrows, NeedsPoints) as asked:
        await act_anywhere(interaction, throwing.hold, asked.call.id, asked.thrower, number).run()
        raise


def redrawing_the_pad(interaction: Interaction) -> AbstractAsyncContextManager[None]:
    """If a tap on a private pad is refused, show the player's pad for that round as it now is."""

    async def pad() -> Message | None:
        _, (round_id, *_) = guard.clicked(interaction) or (None, [0])
        outgoing = await act_anywhere(interaction, rounds.pad_of, round_id).run()
        return await interaction.client.responder.draw(outgoing) if outgoing else None

    return controls.redrawn_if_refused(interaction, pad, but=NeedsPoints)


async def throw(
    interaction: Interaction, challenge_id: int, number: int, _target_id: int = 0, *chosen: int
) -> None:
    tap = Tap.of(number, 0, chosen)
    thrown = act_anywhere(interaction, challenges.throw, interaction.guild_id, challenge_id, tap)
    async with keeping_the_number(interaction, number):
        if interaction.guild_id:
            await thrown.private(cards.confirmation)
        else:  # a DM is private already, so there the pad itself can show the throw
            await thrown.update(otherwise=cards.confirmation)


async def again(interaction: Interaction, challenge_id: int, swap: int) -> None:
    await require_reach(interaction)
    await act(interaction, challenges.again, challenge_id, swap=bool(swap)).post()


async def throw_in_call(
    interaction: Interaction, call_id: int, number: int, target_id: int = 0, *chosen: int
) -> None:
    tap = Tap.of(number, target_id, chosen)
    thrown = act_anywhere(interaction, calls.throw, interaction.guild_id, call_id, tap)
    async with keeping_the_number(interaction, number):
        if is_on_public_card(interaction):
            await thrown.update(then=lambda it: call_cards.thrown(it) if it.quiet else None)
        else:  # a pad shows the result itself, and a private question gives way to it
            await thrown.update(otherwise=call_cards.thrown)


def is_on_public_card(interaction: Interaction) -> bool:
    return bool(interaction.guild_id) and not answers.is_on_private_message(interaction)


async def aim(interaction: Interaction, call_id: int, target_id: int) -> None:
    aiming = act_anywhere(interaction, calls.aim, interaction.guild_id, call_id, target_id)
    async with redrawing_the_pad(interaction):
        await aiming.update(otherwise=call_cards.aimed)


async def call_party(interaction: Interaction, form_id: int) -> None:
    target_ids = [int(each) for each in forms.picked(interaction, "targets")]
    party, quiet = party_of(interaction), forms.ticked(interaction, "quiet")
    opening = act(interaction, calls.call_party, form_id, party, target_ids, quiet)
    await start_round(interaction, party, opening)


async def call_again(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await act(interaction, calls.again, call_id).post()


async def ask_what_changes(interaction: Interaction, call_id: int) -> None:
    last, party = await act(interaction, prepare, call_id).run()
    terms, sides = CallOptions.of(last), {"attack": tr("They attack"), "defend": tr("They defend")}
    await ask_for_party(
        interaction,
        tr("The next round"),
        Route.DIGITS_CHANGED,
        PartyForm(last.id, [each.id for each in party]),
        Menu(tr("Side"), "side", sides, chosen=[list(sides)[terms.defend]], as_radio=True),
        controls.rating_menu(terms.rating),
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
        await act(interaction, calls.change, call_id, party_of(interaction), order).post()


async def seal(interaction: Interaction, form_id: int, number: int, post_id: int) -> None:
    if post_id:
        await round_cards.require_post(interaction, post_id)
    owner_id = interaction.guild.owner_id if interaction.guild else None
    sealing = act(interaction, sealed.throw, form_id, number or None, owner_id)
    await sealing.private(sealed_cards.thrown)


async def rate(interaction: Interaction, round_id: int, rating: int) -> None:
    await act(interaction, sealed.rate, round_id, rating).update()


async def points_party(interaction: Interaction, form_id: int) -> None:
    await act(interaction, adjusting.adjust_party, "points", form_id, party_of(interaction)).post()


CLICKS: dict[Route, Click] = {
    Route.THROW: throw,
    Route.THROW_AS: throw,
    Route.AGAIN: again,
    Route.CALL_THROW: throw_in_call,
    Route.CALL_THROW_AS: throw_in_call,
    Route.AIM: aim,
    Route.DIGITS_PARTY: call_party,
    Route.DIGITS_AGAIN: call_again,
    Route.DIGITS_CHANGE: ask_what_changes,
    Route.DIGITS_CHANGED: call_as_changed,
    Route.SEAL: seal,
    Route.RATE: rate,
    Route.POINTS_PARTY: points_party,
}
