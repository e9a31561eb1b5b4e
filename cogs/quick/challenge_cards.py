"""A quick challenge's card and follow-ups. People are named only outside the embed."""

import discord

from bot.delivery.message import Button, Message
from bot.game.quick.challenges import Terms, Thrown, exchange_of, sides_of
from bot.game.quick.games import THE_BOT, QuickGame, Secrecy
from bot.language import marked, tr
from cogs.quick import _secret_cards
from cogs.ui import scores, words
from cogs.ui.pad import number_pad
from cogs.ui.pictures import ring_picture
from cogs.ui.routes import Route
from cogs.ui.words import lines, mention, mentions, sentence

# Someone who only taps has no /help to read.
_HOW_TO_PLAY = marked("Tap a secret number. The attacker wants the two close, and 10 is next to 1.")


def card(game: QuickGame) -> Message:
    odds = scores.odds(Terms.of(game).rating)
    if game.finished and game.is_secret:
        thrown = "🔒 " + tr("{player} has thrown in secret.", player=mention(game.caller_id))
        return _secret_cards.hidden(game, lines(_matchup(game), thrown), odds)
    if game.finished:
        return _result(game)
    cancel = Button(tr("Cancel"), Route.QUICK_CANCEL.id(game.id))
    return Message(
        lines(_matchup(game), *_progress(game)),
        [*words.quoted(game.note), odds, "-# " + tr(_HOW_TO_PLAY)],
        words.OPEN,
        rows=number_pad(Route.QUICK_THROW, game.id, beside=[cancel]),
    )


def cancelled(game: QuickGame) -> Message:
    story = lines(_matchup(game), tr("Cancelled. No throw was revealed."))
    return Message(story, words.quoted(game.note), words.OVER)


def confirmation(thrown: Thrown) -> Message:
    if thrown.repeated:
        return Message(tr("You threw **{throw}**, and a first throw is final.", throw=thrown.throw))
    return Message(
        tr("You threw **{throw}**. It stays secret until the reveal.", throw=thrown.throw)
    )


def reveal(game: QuickGame) -> Message:
    exchange = exchange_of(game)
    attacker, defender = (_name(side.player_id) for side in sides_of(game))
    winner, loser = (attacker, defender) if exchange.attacker_wins else (defender, attacker)
    beats = sentence(tr("{winner} beats {loser}.", winner=winner, loser=loser))
    return Message(
        lines(
            f"⚔️ **{scores.verdict(exchange)}**. {beats}",
            tr(
                "Attack **{attack}**, defence **{defence}**.",
                attack=exchange.attack,
                defence=exchange.defence,
            ),
            "-# "
            + tr(
                "Distance {distance} at rating {rating}",
                distance=exchange.distance,
                rating=exchange.rating,
            ),
            _secret_cards.footnote(game),
        )
    )


def stakes_on(shown: discord.Message | None) -> str:
    """The stakes that a card quotes, which are in its content where embeds are not allowed."""
    texts = [shown.content, *(each.description or "" for each in shown.embeds)] if shown else []
    return words.unquoted(lines(*texts))


def _result(game: QuickGame) -> Message:
    exchange = exchange_of(game)
    player_ids = [side.player_id for side in sides_of(game) if side.player_id]
    secret = [] if game.secrecy is Secrecy.NONE else [1]
    again = Route.QUICK_AGAIN.id(game.id, exchange.rating, *player_ids, *secret)
    return Message(
        reveal(game).story,
        words.quoted(game.note),
        words.GOOD if exchange.attacker_wins else words.BAD,
        ring_picture(exchange),
        rows=[[Button(tr("Again"), again)]],
    )


def _name(player_id: int | None) -> str:
    return mention(None if player_id == THE_BOT else player_id)


def _matchup(game: QuickGame) -> str:
    terms = Terms.of(game)
    if game.other_id is not None:
        said = marked("{attacker} attacks {defender} at rating {rating}.")
    elif terms.caller_defends:
        said = marked("{defender} defends at rating {rating}.")
    else:
        said = marked("{attacker} attacks at rating {rating}.")
    attacker, defender = (_name(side.player_id) for side in sides_of(game))
    return "⚔️ " + sentence(tr(said, attacker=attacker, defender=defender, rating=terms.rating))


def _progress(game: QuickGame) -> list[str]:
    seated = [side for side in sides_of(game) if side.player_id in game.people]
    said = [
        "✅ " + tr("{player} has thrown.", player=mention(side.player_id))
        for side in seated
        if side.throw
    ]
    if awaited := [side.player_id for side in seated if not side.throw]:
        said.append("⏳ " + tr("Waiting for {players} to throw.", players=mentions(awaited)))
    if game.other_id is None and Terms.of(game).caller_defends:
        said.append("🪑 " + tr("Anyone else: throw to attack."))
    elif game.other_id is None:
        said.append("🪑 " + tr("Anyone else: throw to defend."))
    if game.is_secret:
        said.append("🔒 " + tr("The result will be secret."))
    return said
