"""Character sheets as CSV."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from bot.characters import sheet_cells
from bot.characters.sheet import Sheet
from bot.core import spreadsheets, text
from bot.core.errors import UserError
from bot.i18n import tr, tr_count
from bot.rules.wid import Attribute

MAX_BYTES = 2**20
MAX_ROWS = 2000

COLUMNS = tuple(sheet_cells.READERS)
# The columns that are each one line of a sheet, and that line.
_SAME = ("name", "expertise", "item", "second_item", "strain", "wounds", "damage", "companion")
_PLAIN = {"player": "player_id"} | {each: each for each in _SAME}
# What spreadsheets call a row that adds up the others.
_TOTALS = {"total", "totals", "grand_total", "sum", "summe", "gesamt", "ergebnis", "totaux"}


class BadFile(UserError):
    """A file refused for its problems. Each is plain text that names its row and column."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__("Nothing was imported.")
        self.problems = problems

    def worded(self, escape: Callable[[str], str]) -> str:
        advice = tr_count(
            "Mend the file's {count} problem and import it again.",
            "Mend the file's {count} problems and import it again.",
            len(self.problems),
        )
        return f"{super().worded(escape)} {advice}"


@dataclass(frozen=True)
class SheetRow:
    number: int
    lines: dict[str, Any]  # only those of a sheet's lines that the row gives

    def applied_to(self, sheet: Sheet) -> Sheet:
        """The sheet as this row would leave it. One that has no total takes its points as that."""
        points = self.lines.get("points")
        total = self.lines.get("total_points", sheet.total_points or points or 0)
        points = sheet.points_out_of(total) if points is None else points
        facts = sheet.facts() | self.lines
        if sorted(facts["wounds"]) == sorted(sheet.wounds):  # their order means nothing
            facts["wounds"] = sheet.wounds
        return Sheet.from_facts(facts | {"points": points, "total_points": total})


@dataclass(frozen=True)
class SheetFile:
    rows: list[SheetRow]
    ignored: list[str]  # headings that mean nothing to the bot
    skipped: int = 0  # filled rows above the header


def problem(row: int, column: str, what: str) -> str:
    return tr("Row {row}, {column}: {problem}", row=row, column=column, problem=what)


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
            sheet.points if sheet.total_points else "",
            sheet.total_points or "",
            sheet.damage or "",
            "yes" if sheet.companion else "",
        ]
        for sheet in sheets
    )
    return spreadsheets.write(COLUMNS, rows)


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise UserError("That file is over the limit of 1 MB. Split it, and import each part.")


def read(data: bytes) -> SheetFile:
    """A file's sheets, or a refusal that names every problem. A large file needs a thread."""
    require_small(len(data))
    most = spreadsheets.HEADER_WITHIN + MAX_ROWS + 1
    table = spreadsheets.read(data, COLUMNS, most=most)
    filled = [(number, cells) for number, cells in enumerate(table, start=1) if cells]
    at = 0 if len(filled) == most else _find_header(cells for _, cells in filled)
    (header_row, headings), *body = filled[at:]
    if len(body) > MAX_ROWS:
        raise UserError(
            "That file is over the limit of {limit:,} rows. Import it in parts.", limit=MAX_ROWS
        )
    if not body:
        raise UserError("That file has a header but no characters. Add a row for each.")
    places = _read_header(header_row, headings)
    problems: list[str] = []
    rows = []
    for number, cells in body:
        rows.append(_read_row(number, places, cells, problems))
        problems += _without_heading(number, headings, cells)
        if len(cells) == 1:
            why = tr("There is nothing else in this row. Delete it if it is a note, or fill it in.")
            problems.append(problem(number, "name", why))
    if problems := problems + _repeated_names(rows) + _totals(rows):
        raise BadFile(problems)
    unknown = (each for place, each in enumerate(headings) if each and place not in places.values())
    return SheetFile(rows, [sheet_cells.quoted(each) for each in unknown], skipped=at)


def _find_header(rows: Iterable[list[str]]) -> int:
    for at, cells in enumerate(islice(rows, spreadsheets.HEADER_WITHIN)):
        if spreadsheets.is_header(cells, COLUMNS):
            return at
    raise UserError(
        "I found no header row in the first {limit} rows. Save the file as "
        "CSV UTF-8, with `name` and at least one more of a sheet's columns. "
        "`/character export` gives an example.",
        limit=spreadsheets.HEADER_WITHIN,
    )


def _read_header(number: int, headings: list[str]) -> dict[str, int]:
    """Where each known column is."""
    header = [spreadsheets.column_name(heading) for heading in headings]
    required = ("name", *Attribute) if any(each in header for each in Attribute) else ("name",)
    faults = {name: tr("This column is missing.") for name in required if name not in header}
    faults |= {name: tr("This column appears twice.") for name in COLUMNS if header.count(name) > 1}
    if faults:
        raise BadFile([problem(number, name, why) for name, why in faults.items()])
    return {name: place for place, name in enumerate(header) if name in COLUMNS}


def _without_heading(number: int, headings: list[str], cells: list[str]) -> list[str]:
    """The problem with a row's first filled cell that has no heading, if there is one."""
    for place, cell in enumerate(cells):
        if cell and not (place < len(headings) and headings[place]):
            why = tr(
                "There is no heading for this cell. Add one or, if a name holds the separator, "
                "put it in quotes."
            )
            return [problem(number, tr("column {number}", number=place + 1), why)]
    return []


def _read_row(
    number: int, places: dict[str, int], cells: list[str], problems: list[str]
) -> SheetRow:
    values: dict[str, Any] = {}
    for column, cell in _cells_by_column(places, cells).items():
        try:
            values[column] = sheet_cells.read(column, cell)
        except UserError as error:
            problems.append(problem(number, column, error.worded(str)))
    lines = {line: values[it] for it, line in _PLAIN.items() if values.get(it) is not None}
    for columns, combine in (
        (", ".join(Attribute), sheet_cells.rank_lines),
        ("points", sheet_cells.point_lines),
    ):
        try:
            lines |= combine(values)
        except UserError as error:
            problems.append(problem(number, columns, error.worded(str)))
    return SheetRow(number, lines)


def _cells_by_column(places: dict[str, int], cells: list[str]) -> dict[str, str]:
    """A row that stops short says nothing of the rest, but needs a name, and all ranks or none."""
    given = {column: cells[place] for column, place in places.items() if place < len(cells)}
    is_ranked = any(given.get(each, "").strip("-") for each in Attribute)
    needed = ["name", *Attribute] if is_ranked else ["name"]
    return given | {column: "" for column in needed if column not in given}


def _totals(rows: list[SheetRow]) -> list[str]:
    why = tr(
        "This looks like a row of totals. Delete it or, if it is a character, name its player."
    )
    return [
        problem(row.number, "name", why)
        for row in rows
        if spreadsheets.column_name(row.lines.get("name", "")) in _TOTALS
        and "player_id" not in row.lines
    ]


def _repeated_names(rows: list[SheetRow]) -> list[str]:
    first: dict[str, int] = {}
    return [
        problem(row.number, "name", tr("Row {row} has the same name.", row=earlier))
        for row in rows
        if "name" in row.lines
        and (earlier := first.setdefault(text.key(row.lines["name"]), row.number)) != row.number
    ]
