"""What each picture shows, in order, and the same in words for those who cannot see it."""

from dataclasses import dataclass

from bot.i18n import tr, tr_count
from bot.rules.digits import RING, Throws
from bot.rules.wid import Reading, Score
from cogs.ui import figures


def seats_in_reach(exchange: Throws) -> list[int]:
    """The throws that the attack beats, clockwise."""
    return _clockwise(exchange.attack - (exchange.rating - 1), 2 * exchange.rating - 1)


def seats_counted(exchange: Throws) -> list[int]:
    """The shorter way between the throws, both included, clockwise."""
    from_attack = _clockwise(exchange.attack, exchange.distance)
    if from_attack[-1] == exchange.defence:
        return from_attack
    return _clockwise(exchange.defence, exchange.distance)


def _clockwise(first: int, count: int) -> list[int]:
    return [(first - 1 + step) % RING + 1 for step in range(count)]


@dataclass(frozen=True)
class Die:
    rolled: int
    face: int
    reading: Reading
    cancelled: bool

    @property
    def raised(self) -> bool:
        return self.face != self.rolled


def dice_of(score: Score) -> list[Die]:
    """The dice as they fell. The rules only count cancelled fumbles; we mark the first ones."""
    readings = score.readings
    fumbles = [at for at, reading in enumerate(readings) if reading is Reading.FUMBLE]
    cancelled = fumbles[: score.cancelled]
    return [
        Die(score.rolled[at], score.dice[at], reading, at in cancelled)
        for at, reading in enumerate(readings)
    ]


def describe_ring(exchange: Throws) -> str:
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
    reading = tr("cancelled fumble") if die.cancelled else figures.reading(die.reading)
    if not die.raised:
        return f"{die.face} ({reading})"
    return tr(
        "{rolled} raised to {face} ({reading})", rolled=die.rolled, face=die.face, reading=reading
    )
