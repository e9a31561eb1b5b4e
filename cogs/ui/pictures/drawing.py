"""Drawing tools: one palette, smooth-edged shapes and words, and a canvas to paste them on."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from io import BytesIO
from math import ceil
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]
Spot = tuple[int, int]
Stencil = Image.Image  # a shape, as each pixel's coverage
Canvas = Image.Image  # a picture, as each pixel's place in the palette

# Pillow draws shapes with jagged edges, so they are drawn this much larger and then reduced.
_ZOOM = 4
# Aileron, by Sora Sagano (CC0). Pillow's own copy of it has no accented letters.
_FONT = Path(__file__).with_name("aileron.woff")

# About 1.5 times the width that a phone shows: sharp enough, and encoding time grows with the area.
WIDTH = 480


class Ink(Enum):
    # Pictures bring their own panel: no one ink reads well on both of Discord's themes.
    PANEL = (27, 30, 40)
    SLATE = (47, 52, 67)
    MUTED = (164, 172, 190)
    CHALK = (244, 245, 248)
    REACH = (146, 86, 66)
    ATTACK = (255, 200, 102)
    DEFENCE = (150, 214, 255)
    HIT = (150, 230, 184)
    FUMBLE = (238, 116, 116)


# A palette image cannot blend, so smooth edges need a run of shades for each pair that meets.
_SHADES = 8
_PAIRS = (
    *((ink, Ink.PANEL) for ink in Ink),
    *((ink, Ink.SLATE) for ink in (Ink.MUTED, Ink.CHALK, Ink.DEFENCE)),
    *((ink, Ink.REACH) for ink in (Ink.CHALK, Ink.ATTACK, Ink.DEFENCE)),
    *((Ink.PANEL, under) for under in (Ink.ATTACK, Ink.HIT, Ink.FUMBLE, Ink.MUTED)),
)
_PALETTE = bytes(
    round(below + (above - below) * shade / (_SHADES - 1))
    for ink, under in _PAIRS
    for shade in range(_SHADES)
    for above, below in zip(ink.value, under.value, strict=True)
)


@cache
def _shades(ink: Ink, under: Ink) -> bytes:
    """The palette index for each coverage, 0 to 255, of one ink over another."""
    first = _PAIRS.index((ink, under)) * _SHADES
    return bytes(first + round(coverage * (_SHADES - 1) / 255) for coverage in range(256))


def _sheet(width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    sheet = Image.new("L", (width * _ZOOM, height * _ZOOM))
    return sheet, ImageDraw.Draw(sheet)


def tile(width: int, height: int, corner: int, *, rim: int = 0) -> Stencil:
    """A rounded rectangle: solid, or only its rim."""
    sheet, pen = _sheet(width, height)
    box = (0, 0, sheet.width - 1, sheet.height - 1)
    pen.rounded_rectangle(box, corner * _ZOOM, None if rim else 255, 255, rim * _ZOOM)
    return sheet.reduce(_ZOOM)


def disc(radius: int) -> Stencil:
    return hoop(radius, rim=radius)


def hoop(radius: int, *, rim: int) -> Stencil:
    # One quarter, turned four ways, keeps the ring's enlarged sheet small.
    sheet, pen = _sheet(radius, radius)
    pen.circle((0, 0), radius * _ZOOM - 1, fill=255)
    if rim < radius:
        pen.circle((0, 0), (radius - rim) * _ZOOM - 1, fill=0)
    quarter = sheet.reduce(_ZOOM)
    whole = Image.new("L", (2 * radius, 2 * radius))
    for turns, corner in enumerate([(radius, radius), (radius, 0), (0, 0), (0, radius)]):
        whole.paste(quarter.rotate(90 * turns), corner)
    return whole


def diamond(size: int) -> Stencil:
    sheet, pen = _sheet(size, size)
    middle = sheet.width / 2
    pen.regular_polygon((middle, middle, middle), 4, rotation=45, fill=255)
    return sheet.reduce(_ZOOM)


def strokes(width: int, height: int, *paths: Sequence[Point], weight: int = 3) -> Stencil:
    """Lines through each path's points, with round ends."""
    sheet, pen = _sheet(width, height)
    for path in paths:
        points = [(x * _ZOOM, y * _ZOOM) for x, y in path]
        pen.line(points, 255, weight * _ZOOM)
        for point in points:
            pen.circle(point, weight * _ZOOM / 2 - 1, fill=255)
    return sheet.reduce(_ZOOM)


def wedge(stencil: Stencil, start: float, end: float) -> Stencil:
    """The slice of a round stencil between two bearings, in degrees clockwise from the top.

    The cuts are left hard, so that neighbouring slices join without a seam.
    """
    kept = Image.new("1", stencil.size)
    box = (-2, -2, stencil.width + 1, stencil.height + 1)
    ImageDraw.Draw(kept).pieslice(box, start - 90, end - 90, fill=1)
    return Image.composite(stencil, Image.new("L", stencil.size), kept)


def words(text: str, size: int, room: int = 0) -> Stencil:
    """Western European text, made smaller if it is wider than `room`.

    Its height ignores the letters used, so that neighbours share a baseline.
    """
    font = ImageFont.truetype(_FONT, size * _ZOOM, layout_engine=ImageFont.Layout.BASIC)
    if room and font.getlength(text) > room * _ZOOM:
        return words(text, min(size - 1, int(size * room * _ZOOM / font.getlength(text))), room)
    sheet, pen = _sheet(ceil(font.getlength(text) / _ZOOM) + 2, size * 4 // 3)
    baseline = (sheet.width / 2, sheet.height / 2 + 0.35 * size * _ZOOM)
    # The font has no bold, and its regular is too thin once a phone has shrunk it.
    pen.text(baseline, text, 255, font, anchor="ms", stroke_width=size // 14)
    return sheet.reduce(_ZOOM)


@dataclass(frozen=True)
class Stamp:
    pixels: Image.Image
    mask: Image.Image
    offset: Spot  # from the stencil's centre to the first pixel kept

    def press(self, canvas: Canvas, centre: Spot) -> None:
        corner = (centre[0] + self.offset[0], centre[1] + self.offset[1])
        canvas.paste(self.pixels, corner, self.mask)


def stamp(stencil: Stencil, ink: Ink, under: Ink = Ink.PANEL) -> Stamp:
    """Ink a stencil. Its edges fade to `under`, the ink it is to be pressed onto."""
    box = stencil.getbbox() or (0, 0, 1, 1)
    inked = stencil.crop(box)
    pixels = Image.frombytes("P", inked.size, inked.tobytes().translate(_shades(ink, under)))
    mask = inked.point([0] + [255] * 255, "1")
    return Stamp(pixels, mask, (box[0] - stencil.width // 2, box[1] - stencil.height // 2))


@cache
def label(text: str, size: int, ink: Ink, under: Ink = Ink.PANEL, room: int = 0) -> Stamp:
    """Cached for ever, so use it only for the pictures' own few words and numerals."""
    return stamp(words(text, size, room), ink, under)


def blank(width: int, height: int) -> Canvas:
    return Image.new("P", (width, height), _shades(Ink.PANEL, Ink.PANEL)[0])


def png(canvas: Canvas) -> bytes:
    canvas.putpalette(_PALETTE)
    file = BytesIO()
    # Given a name, Pillow loads the PNG plugin alone; given a format, it loads five.
    file.name = "picture.png"
    # Flat colour is nearly all runs, and looking only for runs is the quickest way to deflate.
    canvas.save(file, compress_level=1, compress_type=zlib.Z_RLE)
    return file.getvalue()
