"""The picture of a We're in Danger result, and its alt text: the dice in a row, with notes."""

from functools import cache
from typing import NamedTuple

from bot.delivery.message import Picture
from bot.i18n import tr, tr_count
from bot.rules.wid import Reading, Score
from cogs.ui import figures
from cogs.ui.pictures import drawing
from cogs.ui.pictures.drawing import WIDTH, Canvas, Ink, Point, Spot, Stamp, label, stamp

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

_ABOVE, _BELOW = 20, 12
_RAISE_ROW, _CANCELLED_ROW, _EXPERTISE_ROW = 26, 20, 42


class _Die(NamedTuple):
    rolled: int
    face: int
    reading: Reading
    cancelled: bool


def dice_picture(score: Score) -> Picture:
    dice = _dice_of(score)
    top = _ABOVE + _RAISE_ROW * (score.dice != score.rolled)
    bottom = top + CARD_HEIGHT + _CANCELLED_ROW * bool(score.cancelled)
    canvas = drawing.blank(WIDTH, bottom + _EXPERTISE_ROW * score.terms.expertise + _BELOW)
    pitch = (WIDTH - 10) // len(dice)
    for at, die in enumerate(dice):
        _draw_die(canvas, die, (WIDTH + pitch * (2 * at + 1 - len(dice))) // 2, top)
    if score.terms.expertise:
        _draw_expertise(canvas, bottom + _EXPERTISE_ROW // 2)
    return Picture("dice.png", drawing.png(canvas), _alt_text(score, dice))


@cache
def _die_card(face: int, reading: Reading, word: str, *, cancelled: bool) -> Canvas:
    card = drawing.blank(CARD_WIDTH, CARD_HEIGHT)
    ink = _INKS[reading]
    if cancelled:  # only an outline
        stamp(drawing.tile(_SIDE, _SIDE, _CORNER, rim=3), ink).press(card, _BODY)
        pip = stamp(drawing.disc(_PIP), ink)
    else:
        fill, pip_ink = (Ink.SLATE, Ink.CHALK) if reading is Reading.MISS else (ink, Ink.PANEL)
        body = drawing.tile(_SIDE, _SIDE, _CORNER)
        body.paste(0, (_SIDE // 2 - 16, _BADGE[1] - 16), drawing.disc(16))  # a notch for the badge
        stamp(body, fill).press(card, _BODY)
        pip = stamp(drawing.disc(_PIP), pip_ink, fill)
    pairs = [(1, -1), (1, 1), (1, 0)][: face // 2]
    for x, y in pairs + [(-x, -y) for x, y in pairs] + [(0, 0)] * (face % 2):
        pip.press(card, (_BODY[0] + x * _PIP_GAP, _BODY[1] + y * _PIP_GAP))
    label(word, 23, ink, room=CARD_WIDTH - 6).press(card, _WORD)
    if not cancelled:
        _draw_badge(card, reading, _BADGE)
    return card


def _draw_badge(canvas: Canvas, reading: Reading, centre: Spot) -> None:
    for layer in _badge(reading):
        layer.press(canvas, centre)


@cache
def _badge(reading: Reading) -> tuple[Stamp, Stamp]:
    ink, sign = _INKS[reading], drawing.strokes(24, 24, *_SIGNS[reading])
    return stamp(drawing.disc(13), ink), stamp(sign, Ink.PANEL, ink)


def _draw_die(canvas: Canvas, die: _Die, middle: int, top: int) -> None:
    card = _die_card(die.face, die.reading, figures.reading(die.reading), cancelled=die.cancelled)
    canvas.paste(card, (middle - CARD_WIDTH // 2, top))
    if die.face != die.rolled:
        label(str(die.rolled), 26, Ink.CHALK).press(canvas, (middle - 24, top - 20))
        _arrow().press(canvas, (middle, top - 20))
        label(str(die.face), 26, Ink.CHALK).press(canvas, (middle + 24, top - 20))
    if die.cancelled:
        # Translators: In a picture, under a fumble that a spare hit cancels. About 9 letters.
        note = label(tr("cancelled"), 19, Ink.CHALK, room=CARD_WIDTH - 2)
        note.press(canvas, (middle, top + CARD_HEIGHT + 7))


def _draw_expertise(canvas: Canvas, row: int) -> None:
    # Translators: In a picture. About 35 letters.
    text = label(tr("+1 hit from expertise"), 23, Ink.HIT, room=WIDTH - 60)
    _draw_badge(canvas, Reading.HIT, ((WIDTH - text.pixels.width) // 2 - 4, row))
    text.press(canvas, (WIDTH // 2 + 18, row))


@cache
def _arrow() -> Stamp:
    shaft, head = [(2, 9), (21, 9)], [(15, 3), (21, 9), (15, 15)]
    return stamp(drawing.strokes(24, 18, shaft, head), Ink.CHALK)


def _dice_of(score: Score) -> list[_Die]:
    """The dice as they fell. The rules only count cancelled fumbles; we mark the first ones."""
    readings = score.readings
    fumbles = [at for at, reading in enumerate(readings) if reading is Reading.FUMBLE]
    cancelled = fumbles[: score.cancelled]
    return [
        _Die(score.rolled[at], score.dice[at], reading, at in cancelled)
        for at, reading in enumerate(readings)
    ]


def _alt_text(score: Score, dice: list[_Die]) -> str:
    each = ", ".join(map(_describe_die, dice))
    pool = tr_count("{count} die: {dice}.", "{count} dice: {dice}.", len(dice), dice=each)
    return f"{pool} {tr('Expertise adds one hit.')}" if score.terms.expertise else pool


def _describe_die(die: _Die) -> str:
    reading = tr("cancelled fumble") if die.cancelled else figures.reading(die.reading)
    if die.face == die.rolled:
        return f"{die.face} ({reading})"
    return tr(
        "{rolled} raised to {face} ({reading})", rolled=die.rolled, face=die.face, reading=reading
    )
