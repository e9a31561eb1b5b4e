"""The number pads, the menu of targets, Again, Swap sides, and the forms that pick a party."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.game.characters import hit_points
from bot.game.digits import calls, duels, exchanges, throwing
from bot.game.digits.casting import WhoThrows
from bot.game.digits.exchanges import WhichTarget
from cogs.digits import call_cards, cards
from cogs.ui import asking
from cogs.ui.acting import (
    announce,
    anywhere,
)
from cogs.ui.base import Click, Interaction
from cogs.ui.forms import picked
from cogs.ui.people import noting_name, party_of
from cogs.ui.places import point_out_stray_post, warn_of_borrowed_sheets
from cogs.ui.reach import require_reach
from cogs.ui.routes import Route


@asynccontextmanager
async def keeping_the_number(interaction: Interaction, number: int) -> AsyncIterator[None]:
    """A question undoes the throw that met it, so its number is stored afterwards."""
    try:
        yield
    except (WhichTarget, WhoThrows) as question:
        if number:
            await anywhere.play(interaction, throwing.hold, question.call.id, number)
        raise


async def throw(interaction: Interaction, challenge_id: int, number: int) -> None:
    guild_id = interaction.guild_id
    # A DM is private already, so there the pad itself can show the throw.
    answer = anywhere.confirm if guild_id else anywhere.update_or
    action = noting_name(interaction, throwing.throw)
    async with keeping_the_number(interaction, number):
        await answer(
            interaction, cards.confirmation, action, guild_id, challenge_id, number or None
        )


async def throw_in_challenge_as(
    interaction: Interaction, challenge_id: int, number: int, _target_id: int, *chosen: int
) -> None:
    options = interaction.guild_id, challenge_id, number or None, asking.chosen(chosen)
    await anywhere.rewrite(interaction, cards.confirmation, throwing.throw, *options)


async def again(interaction: Interaction, challenge_id: int, swap: int) -> None:
    await require_reach(interaction)
    await announce(interaction, duels.again, challenge_id, swap=bool(swap))


async def throw_in_call(
    interaction: Interaction, call_id: int, number: int, target_id: int | None = None
) -> None:
    # With a target, this answers a private question, which the result then replaces.
    answer = anywhere.rewrite if target_id else anywhere.update_or
    action = noting_name(interaction, exchanges.throw)
    options = interaction.guild_id, call_id, number or None, target_id
    async with keeping_the_number(interaction, number):
        await answer(interaction, call_cards.thrown, action, *options)


async def throw_as(
    interaction: Interaction, call_id: int, number: int, target_id: int, *chosen: int
) -> None:
    await anywhere.rewrite(
        interaction,
        call_cards.thrown,
        noting_name(interaction, exchanges.throw),
        interaction.guild_id,
        call_id,
        number or None,
        target_id or None,
        asking.chosen(chosen),
    )


async def aim(interaction: Interaction, call_id: int, target_id: int) -> None:
    await anywhere.update_or(
        interaction, call_cards.aimed, exchanges.aim, interaction.guild_id, call_id, target_id
    )


async def call_party(interaction: Interaction, draft_id: int) -> None:
    target_ids = [int(each) for each in picked(interaction, "targets")]
    party = party_of(interaction)
    await warn_of_borrowed_sheets(interaction, party)
    await announce(interaction, calls.call_party, draft_id, party, target_ids)
    await point_out_stray_post(interaction)


async def call_again(interaction: Interaction, call_id: int) -> None:
    await require_reach(interaction)
    await announce(interaction, calls.again, call_id)


async def points_party(interaction: Interaction, draft_id: int) -> None:
    await announce(interaction, hit_points.adjust_party, draft_id, party_of(interaction))


CLICKS: dict[Route, Click] = {
    Route.THROW: throw,
    Route.THROW_AS: throw_in_challenge_as,
    Route.AGAIN: again,
    Route.CALL_THROW: throw_in_call,
    Route.CALL_THROW_AS: throw_as,
    Route.AIM: aim,
    Route.DIGITS_PARTY: call_party,
    Route.DIGITS_AGAIN: call_again,
    Route.POINTS_PARTY: points_party,
}
