"""One die, drawn with a badge and a word for how it reads."""

from functools import cache

from bot.rules.wid import Reading
from cogs.ui import scores
from cogs.ui.pictures.canvas import Canvas, Spot, Stamp, blank, label, stamp
from cogs.ui.pictures.palette import Ink
from cogs.ui.pictures.stencils import Point, disc, strokes, tile

CARD_WIDTH, CARD_HEIGHT = 92, 124

_SIDE, _CORNER = 78, 15
_MIDDLE = CARD_WIDTH // 2
_BODY = (_MIDDLE, _SIDE // 2)
_BADGE = (_MIDDLE, _SIDE + 2)  # no face has a pip at the middle of its lower edge
_WORD = (_MIDDLE, 109)
_PIP, _PIP_GAP = 7, 20

_INKS = {Reading.HIT: Ink.HIT, Reading.MISS: Ink.MUTED, Reading.FUMBLE: Ink.FUMBLE}
_SIGNS: dict[Reading, list[list[Point]]] = {
    Reading.HIT: [[(6, 12.5), (10.5, 17), (18, 8)]],
    Reading.MISS: [[(7, 12), (17, 12)]],
    Reading.FUMBLE: [[(7.5, 7.5), (16.5, 16.5)], [(16.5, 7.5), (7.5, 16.5)]],
}


def die_card(face: int, reading: Reading, *, cancelled: bool) -> Canvas:
    return _die_card(face, reading, scores.reading(reading), cancelled=cancelled)


@cache
def _die_card(face: int, reading: Reading, word: str, *, cancelled: bool) -> Canvas:
    card = blank(CARD_WIDTH, CARD_HEIGHT)
    ink = _INKS[reading]
    if cancelled:
        _draw_hollow_die(card, face, ink)
    elif reading is Reading.MISS:
        _draw_solid_die(card, face, Ink.SLATE, pips=Ink.CHALK)
    else:
        _draw_solid_die(card, face, ink, pips=Ink.PANEL)
    label(word, 23, ink, room=CARD_WIDTH - 6).press(card, _WORD)
    if not cancelled:
        draw_badge(card, reading, _BADGE)
    return card


def draw_badge(canvas: Canvas, reading: Reading, centre: Spot) -> None:
    for layer in _badge(reading):
        layer.press(canvas, centre)


@cache
def _badge(reading: Reading) -> tuple[Stamp, Stamp]:
    ink = _INKS[reading]
    return stamp(disc(13), ink), stamp(strokes(24, 24, *_SIGNS[reading]), Ink.PANEL, ink)


def _draw_solid_die(card: Canvas, face: int, ink: Ink, *, pips: Ink) -> None:
    body = tile(_SIDE, _SIDE, _CORNER)
    notch = disc(16)
    body.paste(0, (_SIDE // 2 - 16, _BADGE[1] - 16), notch)
    stamp(body, ink).press(card, _BODY)
    _draw_pips(card, face, stamp(disc(_PIP), pips, ink))


def _draw_hollow_die(card: Canvas, face: int, ink: Ink) -> None:
    stamp(tile(_SIDE, _SIDE, _CORNER, rim=3), ink).press(card, _BODY)
    _draw_pips(card, face, stamp(disc(_PIP), ink))


def _draw_pips(card: Canvas, face: int, pip: Stamp) -> None:
    pairs = [(1, -1), (1, 1), (1, 0)][: face // 2]
    places = pairs + [(-x, -y) for x, y in pairs] + [(0, 0)] * (face % 2)
    for x, y in places:
        pip.press(card, (_BODY[0] + x * _PIP_GAP, _BODY[1] + y * _PIP_GAP))
