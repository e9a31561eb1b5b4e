"""The picture of a DIGITS reveal, and its alt text: the ring of ten numbers, beside a key."""

from functools import cache
from math import cos, radians, sin

from bot.delivery.message import Picture
from bot.i18n import spoken, tr
from bot.rules.digits import RING, THROWS, Throws
from cogs.ui.pictures import drawing
from cogs.ui.pictures.drawing import WIDTH, Canvas, Ink, Spot, Stamp, label, stamp

_HEIGHT = 276
_CENTRE = (140, 138)
_NUMBER_ORBIT, _BAND = 98, 28
_COUNT_ORBIT, _THREAD, _BEAD = 60, 1, 5
_NUMERAL = 25

_KEY_MARK, _KEY_WORDS = 314, 350
_ATTACKER_ROW, _DEFENDER_ROW, _REACH_ROW = 46, 106, 166
_VERDICT = (376, 230)
_KEY_ROOM, _VERDICT_ROOM, _CENTRE_ROOM = 122, 196, 96


def ring_picture(exchange: Throws, bot_reaches: bool | None = None) -> Picture:
    """A skill check has no attacker. For one, `bot_reaches` says whose throw has the reach."""
    # Translators: In a picture. About 10 letters.
    names = (tr("Attacker"), tr("Defender")) if bot_reaches is None else (tr("Thrower"), tr("Bot"))
    canvas = _backdrop(spoken(), *(names[::-1] if bot_reaches else names)).copy()
    _draw_ring(canvas, exchange)
    if not exchange.critical:
        _draw_count(canvas, exchange)
    label(str(exchange.distance), 42, Ink.CHALK).press(canvas, (_CENTRE[0], _CENTRE[1] - 14))
    _fill_in_key(canvas, exchange)
    alt_text = _alt_text(exchange) if bot_reaches is None else _alt_text_of_check(exchange)
    return Picture("ring.png", drawing.png(canvas), alt_text)


def _draw_ring(canvas: Canvas, exchange: Throws) -> None:
    reach = _numbers_in_reach(exchange)
    for end in (reach[0], reach[-1]):
        _dot(_BAND, Ink.REACH).press(canvas, _spot(end))
    for number in reach[:-1]:
        _link(number, _NUMBER_ORBIT, _BAND, Ink.REACH).press(canvas, _CENTRE)
    for number in THROWS:
        _draw_number(canvas, exchange, number, Ink.REACH if number in reach else Ink.SLATE)


def _draw_number(canvas: Canvas, exchange: Throws, number: int, under: Ink) -> None:
    spot = _spot(number)
    ink = Ink.CHALK if under is Ink.REACH or number == exchange.defence else Ink.MUTED
    if number == exchange.defence:
        # With equal throws, the frame grows to hold the attacker's diamond.
        frame = _defender_frame(Ink.PANEL, 64) if exchange.critical else _defender_frame(under)
        frame.press(canvas, spot)
    if number == exchange.attack:
        _attacker_diamond(under).press(canvas, spot)
        ink, under = Ink.PANEL, Ink.ATTACK
    label(str(number), _NUMERAL, ink, under).press(canvas, spot)


def _draw_count(canvas: Canvas, exchange: Throws) -> None:
    """A bead for each number counted, which shows why neighbours are at distance 2."""
    counted = _clockwise(exchange.attack, exchange.distance)
    if counted[-1] != exchange.defence:  # the shorter way begins at the other throw
        counted = _clockwise(exchange.defence, exchange.distance)
    for number in counted[:-1]:
        _link(number, _COUNT_ORBIT, _THREAD, Ink.CHALK).press(canvas, _CENTRE)
    for number in counted:
        _dot(_BEAD, Ink.CHALK).press(canvas, _spot(number, _COUNT_ORBIT))


def _fill_in_key(canvas: Canvas, exchange: Throws) -> None:
    attack = label(str(exchange.attack), _NUMERAL, Ink.PANEL, Ink.ATTACK)
    attack.press(canvas, (_KEY_MARK, _ATTACKER_ROW))
    label(str(exchange.defence), _NUMERAL, Ink.CHALK).press(canvas, (_KEY_MARK, _DEFENDER_ROW))
    # Translators: In a picture. About 12 letters.
    rating = tr("rating {rating}", rating=exchange.rating)
    _write_in_key(canvas, label(rating, 21, Ink.MUTED, room=_KEY_ROOM), _REACH_ROW + 14)
    ink = Ink.ATTACK if exchange.attacker_wins else Ink.DEFENCE
    label(_verdict(exchange), 28, ink, room=_VERDICT_ROOM).press(canvas, _VERDICT)


def _verdict(exchange: Throws) -> str:
    if not exchange.attacker_wins:
        # Translators: In a picture. About 15 letters.
        return tr("Out of reach")
    # Translators: In a picture. About 15 letters.
    return tr("Critical!") if exchange.critical else tr("Within reach")


@cache
def _backdrop(language: str, attacker: str, defender: str) -> Canvas:
    """The parts that never change. `language` is only there to be a key of the cache."""
    canvas = drawing.blank(WIDTH, _HEIGHT)
    stamp(drawing.hoop(_NUMBER_ORBIT + _BAND, rim=2 * _BAND), Ink.SLATE).press(canvas, _CENTRE)
    # Translators: In a picture. About 9 letters.
    distance = label(tr("distance"), 21, Ink.MUTED, room=_CENTRE_ROOM)
    distance.press(canvas, (_CENTRE[0], _CENTRE[1] + 17))
    _attacker_diamond(Ink.PANEL).press(canvas, (_KEY_MARK, _ATTACKER_ROW))
    _defender_frame(Ink.PANEL).press(canvas, (_KEY_MARK, _DEFENDER_ROW))
    stamp(drawing.tile(50, 30, 14), Ink.REACH).press(canvas, (_KEY_MARK, _REACH_ROW))
    # Translators: In a picture. About 10 letters.
    reach = tr("Reach")
    for word, ink, row in (
        (attacker, Ink.ATTACK, _ATTACKER_ROW),
        (defender, Ink.DEFENCE, _DEFENDER_ROW),
        (reach, Ink.CHALK, _REACH_ROW - 11),
    ):
        _write_in_key(canvas, label(word, 26, ink, room=_KEY_ROOM), row)
    return canvas


def _write_in_key(canvas: Canvas, text: Stamp, row: int) -> None:
    text.press(canvas, (_KEY_WORDS - text.offset[0], row))


@cache
def _attacker_diamond(under: Ink) -> Stamp:
    return stamp(drawing.diamond(54), Ink.ATTACK, under)


@cache
def _defender_frame(under: Ink, side: int = 46) -> Stamp:
    return stamp(drawing.tile(side, side, round(side / 4), rim=4), Ink.DEFENCE, under)


@cache
def _dot(radius: int, ink: Ink) -> Stamp:
    return stamp(drawing.disc(radius), ink)


@cache
def _link(number: int, orbit: int, half_width: int, ink: Ink) -> Stamp:
    """The arc from a number to the next one clockwise."""
    circle = drawing.hoop(orbit + half_width, rim=2 * half_width)
    return stamp(drawing.wedge(circle, _bearing(number), _bearing(number + 1)), ink)


def _bearing(number: int) -> float:
    # 10 and 1 share the top, where it is easiest to see that they are neighbours.
    return (number - 0.5) * 360 / RING


@cache
def _spot(number: int, orbit: int = _NUMBER_ORBIT) -> Spot:
    angle = radians(_bearing(number))
    return round(_CENTRE[0] + orbit * sin(angle)), round(_CENTRE[1] - orbit * cos(angle))


def _numbers_in_reach(exchange: Throws) -> list[int]:
    """The throws that the attack beats, clockwise."""
    return _clockwise(exchange.attack - (exchange.rating - 1), 2 * exchange.rating - 1)


def _clockwise(first: int, count: int) -> list[int]:
    return [(first - 1 + step) % RING + 1 for step in range(count)]


def _alt_text(exchange: Throws) -> str:
    ring = tr(
        "A ring of the numbers 1 to 10, on which the attacker's {attack} reaches {reach} "
        "at rating {rating}.",
        attack=exchange.attack,
        reach=", ".join(map(str, _numbers_in_reach(exchange))),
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


def _alt_text_of_check(exchange: Throws) -> str:
    ring = tr(
        "A ring of the numbers 1 to 10. Throws {first} and {second} are at distance {distance}.",
        first=exchange.attack,
        second=exchange.defence,
        distance=exchange.distance,
    )
    return f"{ring} {_verdict(exchange)}"
