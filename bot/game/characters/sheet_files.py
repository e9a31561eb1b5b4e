"""Character sheets as CSV."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

from bot.game import spreadsheets, text
from bot.game.characters.editing import CLEAR
from bot.game.characters.sheet import MOST_WOUNDS, Sheet
from bot.game.refusal import Refusal
from bot.rules.wid import Attribute

MOST_BYTES = 2**20
MOST_ROWS = 2000

COLUMNS = ("name", "player", *Attribute, "expertise", "item", "second_item", "strain", "wounds")
_TOO_MANY_ROWS = f"That file is over the limit of {MOST_ROWS:,} rows. Import it in parts."


class BadFile(Refusal):
    """A file refused for its problems. Each is plain text that names its row and column."""

    def __init__(self, problems: list[str]) -> None:
        count = f"{len(problems)} problem{'s' * (len(problems) > 1)}"
        super().__init__(f"Nothing was imported. Mend the file's {count} and import it again.")
        self.problems = problems


@dataclass(frozen=True)
class SheetRow:
    number: int
    lines: dict[str, Any]  # only those of a sheet's lines that the row gives


@dataclass(frozen=True)
class SheetFile:
    rows: list[SheetRow]
    ignored: list[str]  # headings that mean nothing to the bot
    skipped: int = 0  # filled rows above the header


def problem(row: int, column: str, what: str) -> str:
    return f"Row {row}, {column}: {what}"


def write(sheets: Iterable[Sheet]) -> bytes:
    rows = (
        [
            sheet.name,
            f"<@{sheet.player_id}>",
            *(sheet.rank(each) if sheet.ranked else "" for each in Attribute),
            sheet.expertise,
            sheet.item,
            sheet.second_item,
            sheet.strain,
            "\n".join(sheet.wounds),
        ]
        for sheet in sheets
    )
    return spreadsheets.write(COLUMNS, rows)


def require_small(size: int) -> None:
    if size > MOST_BYTES:
        raise Refusal("That file is over the limit of 1 MB. Split it, and import each part.")


def require_small_sheets(sheets: Iterable[Sheet]) -> None:
    """Refuse to rewrite more than one file could hold, since every old line is announced."""
    texts = ("".join((each.name, each.expertise, *each.items, *each.wounds)) for each in sheets)
    if sum(len(each.encode()) for each in texts) > MOST_BYTES:
        raise Refusal(
            "The sheets that this file would change hold more than the limit of 1 MB. "
            "Split it, and import each part."
        )


def read(data: bytes) -> SheetFile:
    """A file's sheets, or a refusal that names every problem. A large file needs a thread."""
    require_small(len(data))
    most = spreadsheets.HEADER_WITHIN + MOST_ROWS + 1
    table = spreadsheets.read(data, COLUMNS, most=most)
    filled = [(number, cells) for number, cells in enumerate(table, start=1) if cells]
    if len(filled) == most:
        raise Refusal(_TOO_MANY_ROWS)
    at = _find_header(cells for _, cells in filled)
    (header_row, headings), *body = filled[at:]
    if len(body) > MOST_ROWS:
        raise Refusal(_TOO_MANY_ROWS)
    if not body:
        raise Refusal("That file has a header but no characters. Add a row for each.")
    places = _read_header(header_row, headings)
    problems: list[str] = []
    rows = []
    for number, cells in body:
        rows.append(_read_row(number, places, cells, problems))
        problems += _without_heading(number, headings, cells)
    if problems := problems + _repeated_names(rows):
        raise BadFile(problems)
    unknown = (each for place, each in enumerate(headings) if each and place not in places.values())
    return SheetFile(rows, [_quoted(each) for each in unknown], skipped=at)


def _find_header(rows: Iterable[list[str]]) -> int:
    for at, cells in enumerate(islice(rows, spreadsheets.HEADER_WITHIN)):
        if spreadsheets.is_header(cells, COLUMNS):
            return at
    raise Refusal(
        f"I found no header row in the first {spreadsheets.HEADER_WITHIN} rows. Save the file as "
        "CSV UTF-8, with `name` and at least one more of a sheet's columns. "
        "`/character export` gives an example."
    )


def _read_header(number: int, headings: list[str]) -> dict[str, int]:
    """Where each known column is."""
    header = [spreadsheets.column_name(heading) for heading in headings]
    required = ("name", *Attribute) if any(each in header for each in Attribute) else ("name",)
    missing = [
        problem(number, name, "This column is missing.") for name in required if name not in header
    ]
    doubled = [
        problem(number, name, "This column appears twice.")
        for name in COLUMNS
        if header.count(name) > 1
    ]
    if missing or doubled:
        raise BadFile(missing + doubled)
    return {name: place for place, name in enumerate(header) if name in COLUMNS}


def _without_heading(number: int, headings: list[str], cells: list[str]) -> list[str]:
    """The problem with a row's first filled cell that has no heading, if there is one."""
    for place, cell in enumerate(cells):
        if cell and not (place < len(headings) and headings[place]):
            why = (
                "There is no heading for this cell. Add one or, if a name holds the separator, "
                "put it in quotes."
            )
            return [problem(number, f"column {place + 1}", why)]
    return []


def _read_row(
    number: int, places: dict[str, int], cells: list[str], problems: list[str]
) -> SheetRow:
    lines: dict[str, Any] = {}
    for column, place in places.items():
        cell = cells[place] if place < len(cells) else ""
        if cell == CLEAR and column != "name":
            cell = ""
        try:
            if (value := _READERS[column](cell)) is not None:
                lines["player_id" if column == "player" else column] = value
        except Refusal as refusal:
            problems.append(problem(number, column, refusal.worded(str)))
    try:
        lines |= _ranking({each: lines.pop(each) for each in Attribute if each in lines})
    except Refusal as refusal:
        problems.append(problem(number, ", ".join(Attribute), refusal.worded(str)))
    return SheetRow(number, lines)


def _ranking(ranks: dict[Attribute, int]) -> dict[str, Any]:
    """A sheet's lines for a row's ranks, in which 0 is an empty cell."""
    if not any(ranks.values()):
        return {"ranked": False} if ranks else {}
    if not all(ranks.values()):
        raise Refusal("Give all three ranks, or none.")
    by_rank = {rank: attribute for attribute, rank in ranks.items()}
    if len(by_rank) < len(ranks):
        raise Refusal("Use the ranks 1, 2 and 3 once each.")
    return {"ranked": True, "best": by_rank.get(1), "worst": by_rank.get(3)}


def _repeated_names(rows: list[SheetRow]) -> list[str]:
    first: dict[str, int] = {}
    return [
        problem(row.number, "name", f"Row {earlier} has the same name.")
        for row in rows
        if "name" in row.lines
        and (earlier := first.setdefault(text.key(row.lines["name"]), row.number)) != row.number
    ]


def _whole_number(cell: str) -> int | None:
    """A number as a spreadsheet shows it: 2, 2.00 or 2.00E+00. "1,000" could mean two things."""
    if not re.fullmatch(r"\d{1,9}([.,]00?)?|\d([.,]\d{1,15})?[eE]\+?0?[0-8]", cell):
        return None
    number = Decimal(cell.replace(",", "."))
    return int(number) if number == int(number) else None


def _rank(cell: str) -> int:
    if not cell:
        return 0
    rank = _whole_number(cell)
    if rank is None or not 1 <= rank <= len(Attribute):
        raise Refusal("A rank is 1 (best), 2 or 3 (worst), not “{cell}”.", cell=_quoted(cell))
    return rank


def _strain(cell: str) -> int | None:
    strain = _whole_number(cell)
    if cell and strain is None:
        raise Refusal(
            "Strain is a whole number from 0 up, without separators, not “{cell}”.",
            cell=_quoted(cell),
        )
    return strain


def _player(cell: str) -> int | None:
    match = re.fullmatch(r"<@!?(\d{1,19})>", cell)
    if match and 0 < int(match[1]) < 2**63:
        return int(match[1])
    if cell:
        raise Refusal(
            "Write a player as <@id>, with their Discord user id, not “{cell}”. "
            "Spreadsheets round a bare id.",
            cell=_quoted(cell),
        )
    return None


def _wounds(cell: str) -> list[str]:
    lines = list(filter(str.strip, cell.splitlines()))
    if len(lines) > MOST_WOUNDS:
        raise Refusal(f"A sheet holds at most {MOST_WOUNDS} wounds.")
    return [wound for line in lines if (wound := text.within(text.WOUND_LIMIT, "A wound", line))]


def _quoted(cell: str) -> str:
    return text.one_line(text.shortened(cell, 24))


_READERS: dict[str, Callable[[str], object]] = {
    "name": lambda cell: text.required(text.NAME_LIMIT, "A name", cell),
    "player": _player,
    **dict.fromkeys(Attribute, _rank),
    "expertise": lambda cell: text.within(text.NAME_LIMIT, "An expertise", cell),
    "item": lambda cell: text.within(text.NAME_LIMIT, "An item", cell),
    "second_item": lambda cell: text.within(text.NAME_LIMIT, "An item", cell),
    "strain": _strain,
    "wounds": _wounds,
}
