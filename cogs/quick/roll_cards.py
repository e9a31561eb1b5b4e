"""A quick test's card and follow-up. People are named only outside the embed."""

from discord import ButtonStyle

from bot.delivery.message import Button, Message
from bot.game.quick.games import QuickGame
from bot.game.quick.rolls import items_of, score_of, terms_of
from bot.rules import wid
from bot.rules.wid import Score
from cogs.ui import scores, strain, words
from cogs.ui.pictures import dice_picture
from cogs.ui.routes import Route
from cogs.ui.words import counted, lines, mention


def card(game: QuickGame) -> Message:
    if game.finished:
        return _result(game)
    buttons = [
        Button("Roll", Route.QUICK_ROLL.id(game.id), ButtonStyle.primary),
        Button("Cancel", Route.QUICK_CANCEL_ROLL.id(game.id)),
    ]
    return Message(_ask(game), [*words.quoted(game.note), _terms(game)], words.OPEN, rows=[buttons])


def cancelled(game: QuickGame) -> Message:
    story = lines(_ask(game), "Cancelled. No dice were rolled.")
    return Message(story, words.quoted(game.note), words.OVER)


def reveal(game: QuickGame) -> Message:
    score = score_of(game)
    return Message(
        lines(
            f"🎲 {mention(game.other_id)} rolls: {strain.outcome(score.success, score.strain)}.",
            f"The helper takes {strain.cost(wid.HELPER_STRAIN)}." if score.terms.assisted else "",
            f"-# Called by {mention(game.caller_id)}" if game.caller_id != game.other_id else "",
        )
    )


def _ask(game: QuickGame) -> str:
    if game.caller_id == game.other_id:
        return f"🎲 {mention(game.other_id)} is to roll."
    return f"🎲 {mention(game.caller_id)} asks {mention(game.other_id)} to roll."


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
    said = ["Expertise adds a hit."] if score.terms.expertise else []
    if score.cancelled and not score.terms.harmless:
        said.append(f"Spare hits cancel {counted(score.cancelled, 'fumble')}.")
    if safer := wid.safer_failure(score.terms, score.rolled, items):
        said.append(f"You may fail instead: {scores.raises(safer)}, {strain.cost(safer.strain)}.")
    return said


def _terms(game: QuickGame) -> str:
    terms, items = terms_of(game), items_of(game)
    applies = {
        "expertise": terms.expertise,
        counted(items, "item"): items,
        "assisted": terms.assisted,
        "harmless": terms.harmless,
    }
    basics = [f"Rank {terms.rank}", f"{counted(terms.hits_needed, 'hit')} needed"]
    return " · ".join([*basics, *filter(applies.get, applies)])
