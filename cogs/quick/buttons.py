"""A quick game's pad, Roll, Cancel, Again, Peek and Reveal."""

from bot.delivery import answers
from bot.game.quick import challenges, games, rolls
from bot.game.quick.games import QuickGame
from bot.language import tr
from cogs.quick import _secret_cards, challenge_cards, roll_cards, showing
from cogs.quick.showing import Draw, one_tap_at_a_time
from cogs.ui.acting import anywhere
from cogs.ui.base import Click, Interaction
from cogs.ui.routes import Route


async def throw(interaction: Interaction, game_id: int, number: int) -> None:
    async with one_tap_at_a_time(game_id):
        thrown = await anywhere.play(interaction, challenges.throw, game_id, number or None)
        game = thrown.game
        if game.finished:
            await showing.finish(interaction, game, challenge_cards.card, challenge_cards.reveal)
        else:
            await showing.redraw(interaction, game, challenge_cards.card)
    if thrown.repeated or not game.finished:
        await answers.whisper(interaction, challenge_cards.confirmation(thrown))


async def again(
    interaction: Interaction,
    game_id: int,
    rating: int,
    attacker_id: int,
    defender_id: int,
    secret: int = 0,
) -> None:
    """The game has been deleted, so all that is known of it is on the card."""
    showing.require_audience(interaction)
    sides, stakes = (attacker_id, defender_id), challenge_cards.stakes_on(interaction.message)
    game = await anywhere.play(
        interaction, challenges.again, game_id, sides, rating, stakes, bool(secret)
    )
    await showing.post(interaction, game, challenge_cards.card)


async def roll(interaction: Interaction, game_id: int) -> None:
    async with one_tap_at_a_time(game_id):
        game = await anywhere.play(interaction, rolls.roll, game_id)
        await showing.finish(interaction, game, roll_cards.card, roll_cards.reveal)


async def _peek(interaction: Interaction, game_id: int) -> None:
    game = await anywhere.play(interaction, games.peek, game_id)
    card, _ = _drawings(game)
    await answers.whisper(interaction, _secret_cards.peek(game, card))


async def _reveal(interaction: Interaction, game_id: int) -> None:
    async with one_tap_at_a_time(game_id):
        game = await anywhere.play(interaction, games.reveal, game_id)
        await showing.finish(interaction, game, *_drawings(game))


def _drawings(game: QuickGame) -> tuple[Draw, Draw]:
    """A finished game's card, and its result in short."""
    if game.dice:
        return roll_cards.card, roll_cards.reveal
    return challenge_cards.card, challenge_cards.reveal


def _cancel(card: Draw, reveal: Draw, cancelled: Draw) -> Click:
    async def cancel(interaction: Interaction, game_id: int) -> None:
        async with one_tap_at_a_time(game_id):
            game = await anywhere.play(interaction, games.cancel, game_id)
            if game.finished:
                await showing.finish(interaction, game, card, reveal)
            elif not await showing.redraw(interaction, game, cancelled):
                await answers.whisper(
                    interaction, tr("It's cancelled, but I couldn't mark the card.")
                )

    return cancel


CLICKS: dict[Route, Click] = {
    Route.QUICK_THROW: throw,
    Route.QUICK_AGAIN: again,
    Route.QUICK_CANCEL: _cancel(
        challenge_cards.card, challenge_cards.reveal, challenge_cards.cancelled
    ),
    Route.QUICK_ROLL: roll,
    Route.QUICK_CANCEL_ROLL: _cancel(roll_cards.card, roll_cards.reveal, roll_cards.cancelled),
    Route.QUICK_PEEK: _peek,
    Route.QUICK_REVEAL: _reveal,
}
