"""A We're in Danger result: the pool in a row, with only the notes that it needs."""

from functools import cache

from bot.delivery.message import Picture
from bot.language import tr
from bot.rules.wid import Reading, Score
from cogs.ui.pictures.alt_text import describe_dice
from cogs.ui.pictures.canvas import WIDTH, Canvas, Stamp, blank, label, png, stamp
from cogs.ui.pictures.faces import CARD_HEIGHT, CARD_WIDTH, die_card, draw_badge
from cogs.ui.pictures.layout import Die, dice_of
from cogs.ui.pictures.palette import Ink
from cogs.ui.pictures.stencils import strokes

_ABOVE, _BELOW = 20, 12
_RAISE_ROW, _CANCELLED_ROW, _EXPERTISE_ROW = 26, 20, 42


def dice_picture(score: Score) -> Picture:
    dice = dice_of(score)
    top = _ABOVE + _RAISE_ROW * any(die.raised for die in dice)
    bottom = top + CARD_HEIGHT + _CANCELLED_ROW * bool(score.cancelled)
    canvas = blank(WIDTH, bottom + _EXPERTISE_ROW * score.terms.expertise + _BELOW)
    for die, middle in zip(dice, _columns(len(dice)), strict=True):
        _draw_die(canvas, die, middle, top)
    if score.terms.expertise:
        _draw_expertise(canvas, bottom + _EXPERTISE_ROW // 2)
    return Picture("dice.png", png(canvas), describe_dice(score))


def _columns(count: int) -> list[int]:
    pitch = (WIDTH - 10) // count
    return [(WIDTH + pitch * (2 * at + 1 - count)) // 2 for at in range(count)]


def _draw_die(canvas: Canvas, die: Die, middle: int, top: int) -> None:
    card = die_card(die.face, die.reading, cancelled=die.cancelled)
    canvas.paste(card, (middle - CARD_WIDTH // 2, top))
    if die.raised:
        _draw_raise(canvas, die, middle, top - 20)
    if die.cancelled:
        # Translators: In a picture, under a fumble that a spare hit cancels. About 9 letters.
        note = label(tr("cancelled"), 19, Ink.CHALK, room=CARD_WIDTH - 2)
        note.press(canvas, (middle, top + CARD_HEIGHT + 7))


def _draw_raise(canvas: Canvas, die: Die, middle: int, row: int) -> None:
    label(str(die.rolled), 26, Ink.CHALK).press(canvas, (middle - 24, row))
    _arrow().press(canvas, (middle, row))
    label(str(die.face), 26, Ink.CHALK).press(canvas, (middle + 24, row))


def _draw_expertise(canvas: Canvas, row: int) -> None:
    # Translators: In a picture. About 35 letters.
    text = label(tr("+1 hit from expertise"), 23, Ink.HIT, room=WIDTH - 60)
    draw_badge(canvas, Reading.HIT, ((WIDTH - text.pixels.width) // 2 - 4, row))
    text.press(canvas, (WIDTH // 2 + 18, row))


@cache
def _arrow() -> Stamp:
    return stamp(strokes(24, 18, [(2, 9), (21, 9)], [(15, 3), (21, 9), (15, 15)]), Ink.CHALK)
