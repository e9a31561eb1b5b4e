"""Results put in the order in which a picture and its alt text both tell them."""

from dataclasses import dataclass

from bot.rules.digits import RING, Exchange
from bot.rules.wid import Reading, Score


def seats_in_reach(exchange: Exchange) -> list[int]:
    """The throws that the attack beats, clockwise."""
    return _clockwise(exchange.attack - (exchange.rating - 1), 2 * exchange.rating - 1)


def seats_counted(exchange: Exchange) -> list[int]:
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
