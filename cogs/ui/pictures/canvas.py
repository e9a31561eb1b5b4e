"""Inks stencils into stamps, presses stamps onto a canvas and encodes it."""

import zlib
from dataclasses import dataclass
from functools import cache
from io import BytesIO

from PIL import Image

from cogs.ui.pictures.palette import Ink, colours, shades
from cogs.ui.pictures.stencils import Stencil, words

Canvas = Image.Image
Spot = tuple[int, int]

# Half as wide again as a phone shows it: sharp enough, and encoding time grows with the area.
WIDTH = 480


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
    pixels = Image.frombytes("P", inked.size, inked.tobytes().translate(shades(ink, under)))
    mask = inked.point([0] + [255] * 255, "1")
    return Stamp(pixels, mask, (box[0] - stencil.width // 2, box[1] - stencil.height // 2))


@cache
def label(text: str, size: int, ink: Ink, under: Ink = Ink.PANEL, room: int = 0) -> Stamp:
    """Kept for good, so only for the pictures' own few words and numerals."""
    return stamp(words(text, size, room), ink, under)


def blank(width: int, height: int) -> Canvas:
    return Image.new("P", (width, height), shades(Ink.PANEL, Ink.PANEL)[0])


def png(canvas: Canvas) -> bytes:
    canvas.putpalette(colours())
    file = BytesIO()
    # Given a name, Pillow loads the PNG plugin alone; given a format, it loads five.
    file.name = "picture.png"
    # Flat colour is nearly all runs, and looking only for runs is the quickest way to deflate.
    canvas.save(file, compress_level=1, compress_type=zlib.Z_RLE)
    return file.getvalue()
