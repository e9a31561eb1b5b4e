"""The words for a scored roll and for a rating's odds, wherever they are shown."""

from bot.rules import digits
from bot.rules.wid import Score
from cogs.ui.words import percent


def dice(score: Score) -> str:
    faces = [
        str(was) if was == now else f"{was}→{now}"
        for was, now in zip(score.rolled, score.dice, strict=True)
    ]
    return "Dice: " + " · ".join(
        f"**{face}** {reading}" for face, reading in zip(faces, score.readings, strict=True)
    )


def raises(score: Score, *, since: Score | None = None) -> str:
    """What items do to the dice. Where `since` is on the way there, only the rest is told."""
    start = score.rolled
    if since and all(was <= now for was, now in zip(since.dice, score.dice, strict=True)):
        start = since.dice
    return ", ".join(
        f"{was}→{now}" for was, now in zip(start, score.dice, strict=True) if was != now
    )


def odds(rating: int) -> str:
    wins = digits.odds(rating).attacker_wins
    return f"Odds: attacker {percent(wins)}, defender {percent(1 - wins)}"
