"""/quick and its buttons."""

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.core.errors import Mention, UserError
from bot.delivery import answers
from bot.i18n import tr
from bot.quick import challenges, games, rolls
from bot.quick.games import THE_BOT
from bot.rules.wid import Terms
from cogs.digits.commands import RATINGS
from cogs.quick import cards, showing
from cogs.quick.showing import one_tap_at_a_time
from cogs.ui.acting import act_anywhere
from cogs.ui.base import Click, Interaction, TableCog
from cogs.ui.people import person_of
from cogs.ui.routes import Route
from cogs.wid.commands import HARMLESS, HITS_NEEDED, REASON


class Quick(TableCog):
    # `bot.registration` narrows these for an application that has no user install.
    group = app_commands.Group(
        name="quick",
        description="Either game with no sheet, even in a group DM",
        allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=True
        ),
    )

    @group.command(description="A DIGITS challenge that needs no set-up. The others only tap")
    @app_commands.describe(
        rating="A higher rating is easier for the attacker",
        opponent="Who plays against you. By default, the first other person to throw",
        defend="You defend, and they attack",
        stakes="What is at stake",
        secret="Throw against the bot, and keep the result to yourself until you reveal it",
    )
    @app_commands.choices(rating=RATINGS)
    async def digits(
        self,
        interaction: Interaction,
        rating: int,
        opponent: discord.User | None = None,
        defend: bool = False,
        stakes: str = "",
        secret: bool = False,
    ) -> None:
        showing.require_audience(interaction)
        other_id = THE_BOT if secret and not opponent else _opponent_id(interaction, opponent)
        terms = challenges.Terms(rating, defend)
        game = await act_anywhere(
            interaction, challenges.start, other_id, terms, stakes, secret=secret
        ).run()
        await showing.post(interaction, game)

    @group.command(description="A We're in Danger test that needs no sheet, and keeps no strain")
    @app_commands.describe(
        rank="The attribute's rank: 1 is the best, and fumbles least",
        player="Who is to roll. Leave this out to roll now yourself",
        hits_needed=HITS_NEEDED,
        expertise="Expertise applies, and adds a hit",
        item_count="How many items help: each raises a die by 1",
        assisted="Someone helps: a fifth die, and 4s are hits",
        harmless=HARMLESS,
        reason=REASON,
        secret="Roll now, and keep the result to yourself until you reveal it",
    )
    async def wid(
        self,
        interaction: Interaction,
        rank: Range[int, 1, 3],
        player: discord.User | None = None,
        hits_needed: Range[int, 1, 6] = 1,
        expertise: bool = False,
        item_count: Range[int, 0, 2] = 0,
        assisted: bool = False,
        harmless: bool = False,
        reason: str = "",
        secret: bool = False,
    ) -> None:
        showing.require_audience(interaction)
        test = Terms(rank, hits_needed, assisted, expertise, harmless), item_count, reason
        if secret and player and player != interaction.user:
            raise UserError("A secret roll is yours alone. Leave out `player` or `secret`.")
        if secret:
            game = await act_anywhere(interaction, rolls.roll_in_secret, *test).run()
        elif player:
            player_id = _player_id(interaction, player)
            game = await act_anywhere(interaction, rolls.call, player_id, *test).run()
        else:
            game = await act_anywhere(interaction, rolls.roll_now, *test).run()
        await showing.post(interaction, game)


def _opponent_id(interaction: Interaction, opponent: discord.User | None) -> int | None:
    if opponent is None:
        return THE_BOT if interaction.context.dm_channel else None
    return THE_BOT if opponent == interaction.client.user else _player_id(interaction, opponent)


def _player_id(interaction: Interaction, user: discord.User) -> int:
    """Refuses a bot, and anyone who is known to be unable to see the card."""
    if interaction.guild_id or user.bot:
        return person_of(user).id
    if interaction.context.dm_channel and user != interaction.user:
        raise UserError(
            "{player} can't see this DM. Use `/quick` in a chat that you are both in.",
            player=Mention.of(user.id),
        )
    return user.id


async def _throw(interaction: Interaction, game_id: int, number: int) -> None:
    async with one_tap_at_a_time(game_id):
        thrown = await act_anywhere(interaction, challenges.throw, game_id, number or None).run()
        game = thrown.game
        if game.finished:
            await showing.finish(interaction, game)
        else:
            await showing.redraw(interaction, game)
    if thrown.repeated or not game.finished:
        await answers.ephemeral(interaction, cards.confirmation(thrown))


async def _again(
    interaction: Interaction,
    game_id: int,
    rating: int,
    attacker_id: int,
    defender_id: int,
    secret: int = 0,
) -> None:
    """The game has been deleted, so all that is known of it is on the card."""
    showing.require_audience(interaction)
    sides, stakes = (attacker_id, defender_id), cards.stakes_on(interaction.message)
    game = await act_anywhere(
        interaction, challenges.again, game_id, sides, rating, stakes, bool(secret)
    ).run()
    await showing.post(interaction, game)


async def _roll(interaction: Interaction, game_id: int) -> None:
    async with one_tap_at_a_time(game_id):
        game = await act_anywhere(interaction, rolls.roll, game_id).run()
        await showing.finish(interaction, game)


async def _peek(interaction: Interaction, game_id: int) -> None:
    game = await act_anywhere(interaction, games.peek, game_id).run()
    await answers.ephemeral(interaction, cards.peek(game))


async def _reveal(interaction: Interaction, game_id: int) -> None:
    async with one_tap_at_a_time(game_id):
        game = await act_anywhere(interaction, games.reveal, game_id).run()
        await showing.finish(interaction, game)


async def _cancel(interaction: Interaction, game_id: int) -> None:
    async with one_tap_at_a_time(game_id):
        game = await act_anywhere(interaction, games.cancel, game_id).run()
        if game.finished:
            await showing.finish(interaction, game)
        elif not await showing.redraw(interaction, game, cards.cancelled):
            await answers.ephemeral(
                interaction, tr("It's cancelled, but I couldn't mark the card.")
            )


CLICKS: dict[Route, Click] = {
    Route.QUICK_THROW: _throw,
    Route.QUICK_AGAIN: _again,
    Route.QUICK_CANCEL: _cancel,
    Route.QUICK_ROLL: _roll,
    Route.QUICK_CANCEL_ROLL: _cancel,
    Route.QUICK_PEEK: _peek,
    Route.QUICK_REVEAL: _reveal,
}
