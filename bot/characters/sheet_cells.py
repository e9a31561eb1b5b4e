"""What the cells in one row of a sheet file mean."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from bot.characters.editing import CLEAR
from bot.characters.sheet import MAX_DAMAGE, MAX_POINTS, MAX_WOUNDS
from bot.core import spreadsheets, text
from bot.core.errors import UserError
from bot.i18n import N_
from bot.rules.wid import Attribute

# As people and spreadsheets write them, in each of the bot's languages.
_YES = r"1|x|y|yes|true|ja|wahr|s[ií]|verdadero|oui|vrai|sim|verdadeiro"
_NO = r"|0|n|no|false|nein|falsch|falso|non|faux|n[aã]o"
# A mark between thousands that cannot be a decimal point: 1 200, 1'200, 1,200.00 or 1.200,00.
_THOUSANDS = re.compile(r"^([1-9]\d{0,2})(?:[\s'’]|,(?=\d+\.)|\.(?=\d+,))(?=\d{3}\b)")

_BAD_RANK = N_("A rank is 1 (best), 2 or 3 (worst), not “{cell}”.")
_BAD_STRAIN = N_("Strain is a whole number from 0 up, without separators, not “{cell}”.")
_BAD_TOTAL = N_("A total is a whole number from 0 to {most}, in digits only, not “{cell}”.")
_BAD_DAMAGE = N_("Damage is a whole number from 0 to {most}, in digits only, not “{cell}”.")


def read(column: str, cell: str) -> Any:
    """A cell's value, or None if it is empty and that does not simply clear its line."""
    is_cleared = cell == CLEAR and column != "name"
    return READERS[column]("" if is_cleared else spreadsheets.as_typed(cell))


def rank_lines(values: Mapping[str, Any]) -> dict[str, Any]:
    """The lines that a row's ranks give. Three empty cells make a sheet that has none."""
    ranks = {each: values[each] for each in Attribute if each in values}
    if not any(ranks.values()):
        return {"ranked": False} if len(ranks) == len(Attribute) else {}
    if not all(ranks.values()):
        raise UserError("Give all three ranks, or none.")
    by_rank = {rank: attribute for attribute, rank in ranks.items()}
    if len(by_rank) < len(ranks):
        raise UserError("Use the ranks 1, 2 and 3 once each.")
    return {"ranked": True, "best": by_rank.get(1), "worst": by_rank.get(3)}


def point_lines(values: Mapping[str, Any]) -> dict[str, int]:
    """The lines that a row's points and total give. Two empty cells make a sheet without."""
    lines, total = values.get("points") or {}, values.get("total_points")
    if total is None:
        return lines or ({"total_points": 0} if "total_points" in values else {})
    if (typed := lines.get("total_points", total)) != total:
        raise UserError(
            "This gives a total of {typed}, but total_points is {total}.", typed=typed, total=total
        )
    return lines | {"total_points": total}


def _whole_number(cell: str) -> int | None:
    """A number as a spreadsheet shows it: 2, 2.00 or 2.00E+00. "1,000" could mean two things."""
    cell = _THOUSANDS.sub(r"\1", cell)
    if not re.fullmatch(r"\d{1,9}([.,]00?)?|\d([.,]\d{1,15})?[eE]\+?0?[0-8]", cell):
        return None
    number = Decimal(cell.replace(",", "."))
    return int(number) if number == int(number) else None


def _points(cell: str) -> dict[str, int] | None:
    """The lines that "7" or "7/10" gives."""
    if not cell:
        return None
    typed = [_whole_number(each.strip()) for each in cell.split("/", 1)]
    figures = [each for each in typed if each is not None and each <= MAX_POINTS]
    if figures != typed:
        raise UserError(
            "Write points as 7 or 7/10, from 0 to {most}, in digits only, not “{cell}”. "
            "If a spreadsheet turns 7/10 into a date, put the 10 under total_points.",
            most=MAX_POINTS,
            cell=quoted(cell),
        )
    return dict(zip(("points", "total_points"), figures, strict=False))


def _figure(cell: str, allowed: range, refusal: str) -> int | None:
    """The number in a cell, or None if it is empty."""
    number = _whole_number(cell)
    if cell and (number is None or number not in allowed):
        raise UserError(refusal, most=allowed[-1], cell=quoted(cell))
    return number


def _player(cell: str) -> int | None:
    match = re.fullmatch(r"<@!?(\d{1,19})>", cell)
    if match and 0 < int(match[1]) < 2**63:
        return int(match[1])
    if cell:
        raise UserError(
            "Write a player as <@id>, with their Discord user id, not “{cell}”. "
            "Spreadsheets round a bare id.",
            cell=quoted(cell),
        )
    return None


def _wounds(cell: str) -> list[str]:
    lines = list(filter(str.strip, cell.splitlines()))
    if len(lines) > MAX_WOUNDS:
        raise UserError("A sheet holds at most {most} wounds.", most=MAX_WOUNDS)
    return [
        wound for line in lines if (wound := text.within(text.WOUND_LIMIT, N_("A wound"), line))
    ]


def _yes_or_no(cell: str) -> bool:
    if not re.fullmatch(f"{_YES}|{_NO}", cell.lower()):
        raise UserError("Write yes or no, not “{cell}”.", cell=quoted(cell))
    return bool(re.fullmatch(_YES, cell.lower()))


def quoted(cell: str) -> str:
    """A cell, short enough to repeat in a message."""
    return text.one_line(text.shortened(cell, 24))


# In the order that a file is written.
READERS: dict[str, Callable[[str], object]] = {
    "name": lambda cell: text.required(text.NAME_LIMIT, N_("A name"), cell),
    "player": _player,
    **dict.fromkeys(Attribute, lambda cell: _figure(cell, range(1, 4), _BAD_RANK)),
    "expertise": lambda cell: text.within(text.NAME_LIMIT, N_("An expertise"), cell),
    "item": lambda cell: text.within(text.NAME_LIMIT, N_("An item"), cell),
    "second_item": lambda cell: text.within(text.NAME_LIMIT, N_("An item"), cell),
    "strain": lambda cell: _figure(cell, range(10**9), _BAD_STRAIN),
    "wounds": _wounds,
    "points": _points,
    "total_points": lambda cell: _figure(cell, range(MAX_POINTS + 1), _BAD_TOTAL),
    "damage": lambda cell: _figure(cell or "0", range(MAX_DAMAGE + 1), _BAD_DAMAGE),
    "companion": _yes_or_no,
}
