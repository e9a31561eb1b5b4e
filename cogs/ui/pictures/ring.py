"""The DIGITS reveal: the ring of ten, with a key beside it to keep the picture short."""

from functools import cache
from math import cos, radians, sin

from bot.delivery.message import Picture
from bot.i18n import spoken, tr
from bot.rules.digits import RING, THROWS, Throws
from cogs.ui.pictures.alt_text import describe_ring, seats_counted, seats_in_reach
from cogs.ui.pictures.canvas import (
    WIDTH,
    Canvas,
    Ink,
    Spot,
    Stamp,
    blank,
    diamond,
    disc,
    hoop,
    label,
    png,
    stamp,
    tile,
    wedge,
    words,
)

_HEIGHT = 276
_CENTRE = (140, 138)
_SEAT_ORBIT, _BAND = 98, 28
_COUNT_ORBIT, _THREAD, _BEAD = 60, 1, 5
_NUMERAL = 25

_KEY_MARK, _KEY_WORDS = 314, 350
_ATTACKER_ROW, _DEFENDER_ROW, _REACH_ROW = 46, 106, 166
_VERDICT = (376, 230)
_KEY_ROOM, _VERDICT_ROOM, _CENTRE_ROOM = 122, 196, 96


def ring_picture(exchange: Throws) -> Picture:
    canvas = _backdrop(spoken()).copy()
    _draw_ring(canvas, exchange)
    if not exchange.critical:
        _draw_count(canvas, exchange)
    label(str(exchange.distance), 42, Ink.CHALK).press(canvas, (_CENTRE[0], _CENTRE[1] - 14))
    _fill_in_key(canvas, exchange)
    return Picture("ring.png", png(canvas), describe_ring(exchange))


def _draw_ring(canvas: Canvas, exchange: Throws) -> None:
    reach = seats_in_reach(exchange)
    for end in (reach[0], reach[-1]):
        _dot(_BAND, Ink.REACH).press(canvas, _spot(end))
    for seat in reach[:-1]:
        _link(seat, _SEAT_ORBIT, _BAND, Ink.REACH).press(canvas, _CENTRE)
    for seat in THROWS:
        _draw_seat(canvas, exchange, seat, Ink.REACH if seat in reach else Ink.SLATE)


def _draw_seat(canvas: Canvas, exchange: Throws, seat: int, under: Ink) -> None:
    spot = _spot(seat)
    ink = Ink.CHALK if under is Ink.REACH or seat == exchange.defence else Ink.MUTED
    if seat == exchange.defence:
        frame = _shared_frame() if exchange.critical else _defender_frame(under)
        frame.press(canvas, spot)
    if seat == exchange.attack:
        _attacker_diamond(under).press(canvas, spot)
        ink, under = Ink.PANEL, Ink.ATTACK
    label(str(seat), _NUMERAL, ink, under).press(canvas, spot)


def _draw_count(canvas: Canvas, exchange: Throws) -> None:
    """A bead for each seat counted, which shows why neighbours are at distance 2."""
    counted = seats_counted(exchange)
    for seat in counted[:-1]:
        _link(seat, _COUNT_ORBIT, _THREAD, Ink.CHALK).press(canvas, _CENTRE)
    for seat in counted:
        _dot(_BEAD, Ink.CHALK).press(canvas, _spot(seat, _COUNT_ORBIT))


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
def _backdrop(language: str) -> Canvas:
    """What never changes, kept once for each language."""
    canvas = blank(WIDTH, _HEIGHT)
    stamp(hoop(_SEAT_ORBIT + _BAND, rim=2 * _BAND), Ink.SLATE).press(canvas, _CENTRE)
    # Translators: In a picture. About 9 letters.
    distance = words(tr("distance"), 21, _CENTRE_ROOM)
    stamp(distance, Ink.MUTED).press(canvas, (_CENTRE[0], _CENTRE[1] + 17))
    _attacker_diamond(Ink.PANEL).press(canvas, (_KEY_MARK, _ATTACKER_ROW))
    _defender_frame(Ink.PANEL).press(canvas, (_KEY_MARK, _DEFENDER_ROW))
    stamp(tile(50, 30, 14), Ink.REACH).press(canvas, (_KEY_MARK, _REACH_ROW))
    # Translators: In a picture. About 10 letters.
    attacker, defender, reach = tr("Attacker"), tr("Defender"), tr("Reach")
    for word, ink, row in (
        (attacker, Ink.ATTACK, _ATTACKER_ROW),
        (defender, Ink.DEFENCE, _DEFENDER_ROW),
        (reach, Ink.CHALK, _REACH_ROW - 11),
    ):
        _write_in_key(canvas, stamp(words(word, 26, _KEY_ROOM), ink), row)
    return canvas


def _write_in_key(canvas: Canvas, text: Stamp, row: int) -> None:
    text.press(canvas, (_KEY_WORDS - text.offset[0], row))


@cache
def _attacker_diamond(under: Ink) -> Stamp:
    return stamp(diamond(54), Ink.ATTACK, under)


@cache
def _defender_frame(under: Ink) -> Stamp:
    return stamp(tile(46, 46, 12, rim=4), Ink.DEFENCE, under)


@cache
def _shared_frame() -> Stamp:
    """The defender's frame, grown to hold the attacker's diamond when the throws are equal."""
    return stamp(tile(64, 64, 16, rim=4), Ink.DEFENCE)


@cache
def _dot(radius: int, ink: Ink) -> Stamp:
    return stamp(disc(radius), ink)


@cache
def _link(seat: int, orbit: int, half_width: int, ink: Ink) -> Stamp:
    """The arc from a seat to the next one clockwise."""
    circle = hoop(orbit + half_width, rim=2 * half_width)
    return stamp(wedge(circle, _bearing(seat), _bearing(seat + 1)), ink)


def _bearing(seat: int) -> float:
    # 10 and 1 share the top, where the eye finds the wrap first.
    return (seat - 0.5) * 360 / RING


@cache
def _spot(seat: int, orbit: int = _SEAT_ORBIT) -> Spot:
    angle = radians(_bearing(seat))
    return round(_CENTRE[0] + orbit * sin(angle)), round(_CENTRE[1] - orbit * cos(angle))
