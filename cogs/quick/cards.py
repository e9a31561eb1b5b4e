"""The cards of quick challenges and tests. People are named only outside the embed."""

from dataclasses import replace

import discord
from discord import ButtonStyle

from bot.delivery.message import Button, Message
from bot.i18n import N_, tr, tr_count
from bot.quick import THE_BOT, QuickGame, Secrecy
from bot.rules import wid
from bot.rules.wid import Score
from cogs.ui import figures, words
from cogs.ui.controls import number_pad
from cogs.ui.pictures.dice import dice_picture
from cogs.ui.pictures.ring import ring_picture
from cogs.ui.routes import Route
from cogs.ui.words import lines, mention, mentions, sentence

# Someone who only taps has no /help to read.
_HOW_TO_PLAY = N_("Tap a secret number. The attacker wants the two close, and 10 is next to 1.")


def card(game: QuickGame) -> Message:
    return _test_card(game) if game.is_test else _challenge_card(game)


def outcome(game: QuickGame) -> str:
    """A finished game's result in a few lines."""
    return _test_outcome(game) if game.is_test else _challenge_outcome(game)


def cancelled(game: QuickGame) -> Message:
    if game.is_test:
        content = lines(_request(game), tr("Cancelled. No dice were rolled."))
    else:
        content = lines(_matchup(game), tr("Cancelled. No throw was revealed."))
    return Message(content, words.quoted(game.note), words.OVER)


def peek(game: QuickGame) -> Message:
    """A secret result, for its player alone."""
    result = card(replace(game, secrecy=Secrecy.NONE))
    hint = "-# " + tr("It stays secret until you tap Reveal on the card.")
    return replace(result, content=lines(result.content, hint), rows=())


def confirmation(game: QuickGame, player_id: int, *, repeated: bool) -> str:
    throw = dict(game.sides)[player_id]
    if repeated:
        return tr("You threw **{throw}**, and a first throw is final.", throw=throw)
    return tr("You threw **{throw}**. It stays secret until the reveal.", throw=throw)


def stakes_on(shown: discord.Message | None) -> str:
    """The stakes that a card quotes, which are in its content where embeds are not allowed."""
    texts = [shown.content, *(each.description or "" for each in shown.embeds)] if shown else []
    return words.unquoted(lines(*texts))


def _secret_card(game: QuickGame, content: str, *embed: str) -> Message:
    """The public card until Reveal. Nothing on it may depend on the result."""
    buttons = [
        Button(tr("Peek"), Route.QUICK_PEEK.id(game.id)),
        Button(tr("Reveal"), Route.QUICK_REVEAL.id(game.id), ButtonStyle.primary),
    ]
    return Message(content, [*words.quoted(game.note), *embed], words.OPEN, rows=[buttons])


def _secrecy_note(game: QuickGame) -> str:
    return "-# " + tr("This was secret until now.") if game.secrecy is Secrecy.REVEALED else ""


def _challenge_card(game: QuickGame) -> Message:
    odds = figures.odds(game.terms["rating"])
    if game.finished and game.is_secret:
        thrown = "🔒 " + tr("{player} has thrown in secret.", player=mention(game.caller_id))
        return _secret_card(game, lines(_matchup(game), thrown), odds)
    if game.finished:
        return _challenge_result(game)
    cancel = Button(tr("Cancel"), Route.QUICK_CANCEL.id(game.id))
    return Message(
        lines(_matchup(game), *_progress(game)),
        [*words.quoted(game.note), odds, "-# " + tr(_HOW_TO_PLAY)],
        words.OPEN,
        rows=number_pad(Route.QUICK_THROW, game.id, beside=[cancel]),
    )


def _challenge_outcome(game: QuickGame) -> str:
    exchange = game.throws
    attacker, defender = _names(game)
    winner, loser = (attacker, defender) if exchange.attacker_wins else (defender, attacker)
    beats = sentence(tr("{winner} beats {loser}.", winner=winner, loser=loser))
    attack, defence, distance = exchange.attack, exchange.defence, exchange.distance
    verdict = f"⚔️ **{figures.verdict(exchange)}**. {beats}"
    throws = tr("Attack **{attack}**, defence **{defence}**.", attack=attack, defence=defence)
    terms = tr("Distance {distance} at rating {rating}", distance=distance, rating=exchange.rating)
    return lines(verdict, throws, f"-# {terms}", _secrecy_note(game))


def _challenge_result(game: QuickGame) -> Message:
    exchange = game.throws
    player_ids = [side.player_id for side in game.sides if side.player_id]
    secret = [] if game.secrecy is Secrecy.NONE else [1]
    again = Route.QUICK_AGAIN.id(game.id, exchange.rating, *player_ids, *secret)
    return Message(
        _challenge_outcome(game),
        words.quoted(game.note),
        words.GOOD if exchange.attacker_wins else words.BAD,
        ring_picture(exchange),
        rows=[[Button(tr("Again"), again)]],
    )


def _names(game: QuickGame) -> list[str]:
    return [mention(None if player_id == THE_BOT else player_id) for player_id, _ in game.sides]


def _matchup(game: QuickGame) -> str:
    if game.other_id is not None:
        said = N_("{attacker} attacks {defender} at rating {rating}.")
    elif game.terms["caller_defends"]:
        said = N_("{defender} defends at rating {rating}.")
    else:
        said = N_("{attacker} attacks at rating {rating}.")
    (attacker, defender), rating = _names(game), game.terms["rating"]
    return "⚔️ " + sentence(tr(said, attacker=attacker, defender=defender, rating=rating))


def _progress(game: QuickGame) -> list[str]:
    players = [side for side in game.sides if side.player_id in game.people]
    said = [
        "✅ " + tr("{player} has thrown.", player=mention(side.player_id))
        for side in players
        if side.throw
    ]
    if awaited := [side.player_id for side in players if not side.throw]:
        said.append("⏳ " + tr("Waiting for {players} to throw.", players=mentions(awaited)))
    if game.other_id is None and game.terms["caller_defends"]:
        said.append("🪑 " + tr("Anyone else: throw to attack."))
    elif game.other_id is None:
        said.append("🪑 " + tr("Anyone else: throw to defend."))
    if game.is_secret:
        said.append("🔒 " + tr("The result will be secret."))
    return said


def _test_card(game: QuickGame) -> Message:
    if game.is_secret:
        content = "🎲 " + tr("{player} has rolled in secret.", player=mention(game.other_id))
        return _secret_card(game, content, _terms(game))
    if game.finished:
        return _test_result(game)
    buttons = [
        Button(tr("Roll"), Route.QUICK_ROLL.id(game.id), ButtonStyle.primary),
        Button(tr("Cancel"), Route.QUICK_CANCEL_ROLL.id(game.id)),
    ]
    embed = [*words.quoted(game.note), _terms(game)]
    return Message(_request(game), embed, words.OPEN, rows=[buttons])


def _score(game: QuickGame) -> Score:
    return wid.place_items(game.test_terms, game.dice, game.terms["items"])


def _test_outcome(game: QuickGame) -> str:
    score = _score(game)
    result = figures.outcome(score.success, score.strain)
    said = ["🎲 " + tr("{player} rolls: {outcome}.", player=mention(game.other_id), outcome=result)]
    if score.terms.assisted:
        said.append(tr("The helper takes {strain} strain.", strain=wid.HELPER_STRAIN))
    if game.caller_id != game.other_id:
        said.append("-# " + tr("Called by {caller}", caller=mention(game.caller_id)))
    return lines(*said, _secrecy_note(game))


def _request(game: QuickGame) -> str:
    caller, player = mention(game.caller_id), mention(game.other_id)
    if game.caller_id == game.other_id:
        return "🎲 " + tr("{player} is to roll.", player=player)
    return "🎲 " + tr("{caller} asks {player} to roll.", caller=caller, player=player)


def _test_result(game: QuickGame) -> Message:
    score = _score(game)
    embed = [
        *words.quoted(game.note),
        figures.dice(score),
        *_workings(score, game.terms["items"]),
        f"-# {_terms(game)}",
    ]
    colour = words.GOOD if score.success else words.BAD
    return Message(_test_outcome(game), embed, colour, dice_picture(score))


def _workings(score: Score, items: int) -> list[str]:
    said = [tr("Expertise adds a hit.")] if score.terms.expertise else []
    if score.cancelled and not score.terms.harmless:
        spare = score.cancelled
        said.append(
            tr_count(
                "Spare hits cancel {count} fumble.", "Spare hits cancel {count} fumbles.", spare
            )
        )
    if safer := wid.safer_failure(score.terms, score.rolled, items):
        raises, cost = figures.raises(safer), figures.strain_cost(safer.strain)
        said.append(tr("You may fail instead: {raises}, {cost}.", raises=raises, cost=cost))
    return said


def _terms(game: QuickGame) -> str:
    terms, items = game.test_terms, game.terms["items"]
    said = [
        tr("Rank {rank}", rank=terms.rank),
        tr_count("{count} hit needed", "{count} hits needed", terms.hits_needed),
        tr("expertise") if terms.expertise else "",
        tr_count("{count} item", "{count} items", items) if items else "",
        tr("assisted") if terms.assisted else "",
        tr("harmless") if terms.harmless else "",
    ]
    return " · ".join(filter(None, said))
