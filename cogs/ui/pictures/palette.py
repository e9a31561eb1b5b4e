"""The one palette that every part shares, so that pasting a part only copies bytes."""

from enum import Enum
from functools import cache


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


@cache
def colours() -> bytes:
    return bytes(
        round(below + (above - below) * shade / (_SHADES - 1))
        for ink, under in _PAIRS
        for shade in range(_SHADES)
        for above, below in zip(ink.value, under.value, strict=True)
    )


@cache
def shades(ink: Ink, under: Ink) -> bytes:
    """The palette index for each coverage, 0 to 255, of one ink over another."""
    first = _PAIRS.index((ink, under)) * _SHADES
    return bytes(first + round(coverage * (_SHADES - 1) / 255) for coverage in range(256))
