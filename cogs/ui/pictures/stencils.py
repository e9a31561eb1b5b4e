"""Smooth-edged shapes and words. A stencil is a greyscale image of how much ink each pixel gets."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

Point = tuple[float, float]
Stencil = Image.Image

# Pillow draws shapes with jagged edges, so they are drawn this much larger and then reduced.
_ZOOM = 4
# Aileron, by Sora Sagano (CC0). Pillow's own copy of it has no accented letters.
_FONT = Path(__file__).with_name("aileron.woff")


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
