"""The words for a scored roll and for a rating's odds, wherever they are shown."""

from bot.language import marked, tr
from bot.rules import digits
from bot.rules.wid import Reading, Score
from cogs.ui.words import percent

_READINGS = {
    # Translators: How a die reads. Also under each die in a picture, so about 8 letters.
    Reading.HIT: marked("hit"),
    # Translators: How a die reads. Also under each die in a picture, so about 8 letters.
    Reading.MISS: marked("miss"),
    # Translators: How a die reads. Also under each die in a picture, so about 8 letters.
    Reading.FUMBLE: marked("fumble"),
}


def reading(how: Reading) -> str:
    """The word for how a die reads."""
    return tr(_READINGS[how])


def faces(score: Score) -> list[str]:
    """Each die as it fell, and as an item raised it."""
    return [
        str(was) if was == now else f"{was}→{now}"
        for was, now in zip(score.rolled, score.dice, strict=True)
    ]


def dice(score: Score) -> str:
    read = (
        f"**{face}** {reading(how)}" for face, how in zip(faces(score), score.readings, strict=True)
    )
    return tr("Dice: {dice}", dice=" · ".join(read))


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
    return tr(
        "Odds: attacker {wins}, defender {loses}", wins=percent(wins), loses=percent(1 - wins)
    )


def rating(rating: int) -> str:
    """A rating as a form offers it."""
    chance = percent(digits.odds(rating).attacker_wins)
    return tr("{rating}: attacker wins {chance} of the time", rating=rating, chance=chance)


def verdict(exchange: digits.Exchange) -> str:
    if exchange.critical:
        return tr("Attacker wins: Critical success")
    return tr("Attacker wins" if exchange.attacker_wins else "Defender wins")
