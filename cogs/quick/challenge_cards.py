"""A quick challenge's card and follow-ups. People are named only outside the embed."""

import discord

from bot.delivery.message import Button, Message
from bot.game.digits.challenges import verdict
from bot.game.quick.challenges import Terms, Thrown, exchange_of, sides_of
from bot.game.quick.games import THE_BOT, QuickGame
from cogs.ui import scores, words
from cogs.ui.pad import number_pad
from cogs.ui.pictures import ring_picture
from cogs.ui.routes import Route
from cogs.ui.words import lines, mention, mentions, sentence

# Someone who only taps has no /help to read.
_HOW_TO_PLAY = "-# Tap a secret number. The attacker wants the two close, and 10 is next to 1."


def card(game: QuickGame) -> Message:
    if game.finished:
        return _result(game)
    cancel = Button("Cancel", Route.QUICK_CANCEL.id(game.id))
    return Message(
        lines(_matchup(game), *_progress(game)),
        [*words.quoted(game.note), scores.odds(Terms.of(game).rating), _HOW_TO_PLAY],
        words.OPEN,
        rows=number_pad(Route.QUICK_THROW, game.id, beside=[cancel]),
    )


def cancelled(game: QuickGame) -> Message:
    story = lines(_matchup(game), "Cancelled. No throw was revealed.")
    return Message(story, words.quoted(game.note), words.OVER)


def confirmation(thrown: Thrown) -> Message:
    if thrown.repeated:
        return Message(f"You threw **{thrown.throw}**, and a first throw is final.")
    return Message(f"You threw **{thrown.throw}**. It stays secret until the reveal.")


def reveal(game: QuickGame) -> Message:
    exchange = exchange_of(game)
    attacker, defender = (_name(side.player_id) for side in sides_of(game))
    winner, loser = (attacker, defender) if exchange.attacker_wins else (defender, attacker)
    return Message(
        lines(
            f"⚔️ **{verdict(exchange)}**. {sentence(winner)} beats {loser}.",
            f"Attack **{exchange.attack}**, defence **{exchange.defence}**.",
            f"-# Distance {exchange.distance} at rating {exchange.rating}",
        )
    )


def stakes_on(shown: discord.Message | None) -> str:
    """The stakes that a card quotes, which are in its content where embeds are not allowed."""
    texts = [shown.content, *(each.description or "" for each in shown.embeds)] if shown else []
    return words.unquoted(lines(*texts))


def _result(game: QuickGame) -> Message:
    exchange = exchange_of(game)
    player_ids = [side.player_id for side in sides_of(game) if side.player_id]
    return Message(
        reveal(game).story,
        words.quoted(game.note),
        words.GOOD if exchange.attacker_wins else words.BAD,
        ring_picture(exchange),
        rows=[[Button("Again", Route.QUICK_AGAIN.id(game.id, exchange.rating, *player_ids))]],
    )


def _name(player_id: int | None) -> str:
    return mention(None if player_id == THE_BOT else player_id)


def _matchup(game: QuickGame) -> str:
    terms = Terms.of(game)
    if game.other_id is None:
        role = "defends" if terms.caller_defends else "attacks"
        return f"⚔️ {mention(game.caller_id)} {role} at rating {terms.rating}."
    attacker, defender = (_name(side.player_id) for side in sides_of(game))
    return f"⚔️ {sentence(attacker)} attacks {defender} at rating {terms.rating}."


def _progress(game: QuickGame) -> list[str]:
    seated = [side for side in sides_of(game) if side.player_id in game.people]
    said = [f"✅ {mention(side.player_id)} has thrown." for side in seated if side.throw]
    if awaited := [side.player_id for side in seated if not side.throw]:
        said.append(f"⏳ Waiting for {mentions(awaited)} to throw.")
    if game.other_id is None:
        role = "attack" if Terms.of(game).caller_defends else "defend"
        said.append(f"🪑 Anyone else: throw to {role}.")
    return said
