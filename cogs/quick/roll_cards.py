"""A quick test's card and follow-up. People are named only outside the embed."""

from discord import ButtonStyle

from bot.delivery.message import Button, Message
from bot.game.quick.games import QuickGame
from bot.game.quick.rolls import items_of, score_of, terms_of
from bot.language import tr, tr_count
from bot.rules import wid
from bot.rules.wid import Score
from cogs.quick import _secret_cards
from cogs.ui import scores, strain, words
from cogs.ui.pictures import dice_picture
from cogs.ui.routes import Route
from cogs.ui.words import lines, mention


def card(game: QuickGame) -> Message:
    if game.is_secret:
        story = "🎲 " + tr("{player} has rolled in secret.", player=mention(game.other_id))
        return _secret_cards.hidden(game, story, _terms(game))
    if game.finished:
        return _result(game)
    buttons = [
        Button(tr("Roll"), Route.QUICK_ROLL.id(game.id), ButtonStyle.primary),
        Button(tr("Cancel"), Route.QUICK_CANCEL_ROLL.id(game.id)),
    ]
    return Message(_ask(game), [*words.quoted(game.note), _terms(game)], words.OPEN, rows=[buttons])


def cancelled(game: QuickGame) -> Message:
    story = lines(_ask(game), tr("Cancelled. No dice were rolled."))
    return Message(story, words.quoted(game.note), words.OVER)


def reveal(game: QuickGame) -> Message:
    score = score_of(game)
    outcome = strain.outcome(score.success, score.strain)
    said = [
        "🎲 " + tr("{player} rolls: {outcome}.", player=mention(game.other_id), outcome=outcome)
    ]
    if score.terms.assisted:
        said.append(tr("The helper takes {strain} strain.", strain=wid.HELPER_STRAIN))
    if game.caller_id != game.other_id:
        said.append("-# " + tr("Called by {caller}", caller=mention(game.caller_id)))
    return Message(lines(*said, _secret_cards.footnote(game)))


def _ask(game: QuickGame) -> str:
    caller, player = mention(game.caller_id), mention(game.other_id)
    if game.caller_id == game.other_id:
        return "🎲 " + tr("{player} is to roll.", player=player)
    return "🎲 " + tr("{caller} asks {player} to roll.", caller=caller, player=player)


def _result(game: QuickGame) -> Message:
    score = score_of(game)
    detail = [
        *words.quoted(game.note),
        scores.dice(score),
        *_workings(score, items_of(game)),
        f"-# {_terms(game)}",
    ]
    colour = words.GOOD if score.success else words.BAD
    return Message(reveal(game).story, detail, colour, dice_picture(score))


def _workings(score: Score, items: int) -> list[str]:
    said = [tr("Expertise adds a hit.")] if score.terms.expertise else []
    if score.cancelled and not score.terms.harmless:
        said.append(
            tr_count(
                "Spare hits cancel {count} fumble.",
                "Spare hits cancel {count} fumbles.",
                score.cancelled,
            )
        )
    if safer := wid.safer_failure(score.terms, score.rolled, items):
        raises, cost = scores.raises(safer), strain.cost(safer.strain)
        said.append(tr("You may fail instead: {raises}, {cost}.", raises=raises, cost=cost))
    return said


def _terms(game: QuickGame) -> str:
    terms, items = terms_of(game), items_of(game)
    said = [
        tr("Rank {rank}", rank=terms.rank),
        tr_count("{count} hit needed", "{count} hits needed", terms.hits_needed),
        tr("expertise") if terms.expertise else "",
        tr_count("{count} item", "{count} items", items) if items else "",
        tr("assisted") if terms.assisted else "",
        tr("harmless") if terms.harmless else "",
    ]
    return " · ".join(filter(None, said))
