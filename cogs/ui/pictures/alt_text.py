"""What each picture shows, for those who cannot see it."""

from bot.language import tr, tr_count
from bot.rules.digits import Exchange
from bot.rules.wid import Score
from cogs.ui import scores
from cogs.ui.pictures.layout import Die, dice_of, seats_in_reach


def describe_ring(exchange: Exchange) -> str:
    ring = tr(
        "A ring of the numbers 1 to 10, on which the attacker's {attack} reaches {reach} "
        "at rating {rating}.",
        attack=exchange.attack,
        reach=", ".join(map(str, seats_in_reach(exchange))),
        rating=exchange.rating,
    )
    verdict = tr(
        "The defender's {defence} is within reach, at distance {distance}: equal throws, "
        "a critical success."
        if exchange.critical
        else "The defender's {defence} is within reach, at distance {distance}."
        if exchange.attacker_wins
        else "The defender's {defence} is out of reach, at distance {distance}.",
        defence=exchange.defence,
        distance=exchange.distance,
    )
    return f"{ring} {verdict}"


def describe_dice(score: Score) -> str:
    dice = ", ".join(map(_describe_die, dice_of(score)))
    pool = tr_count("{count} die: {dice}.", "{count} dice: {dice}.", len(score.dice), dice=dice)
    return f"{pool} {tr('Expertise adds one hit.')}" if score.terms.expertise else pool


def _describe_die(die: Die) -> str:
    reading = tr("cancelled fumble") if die.cancelled else scores.reading(die.reading)
    if not die.raised:
        return f"{die.face} ({reading})"
    return tr(
        "{rolled} raised to {face} ({reading})", rolled=die.rolled, face=die.face, reading=reading
    )
