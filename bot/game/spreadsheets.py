"""CSV as spreadsheets read and write it."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from typing import IO

from bot.game.refusal import Refusal
from bot.game.text import decoded

# Apostrophes are included so that a name which really begins with one survives the round trip.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEPARATORS = ",;\t|"


class Writer:
    """Writes a CSV file to an open binary file, a few rows at a time. The caller closes it."""

    def __init__(self, file: IO[bytes], header: Sequence[str]) -> None:
        file.write(codecs.BOM_UTF8)  # without the mark, Excel garbles accents
        self._csv = csv.writer(codecs.getwriter("utf-8")(file))
        self._csv.writerow(header)

    def add(self, rows: Iterable[Sequence[object]]) -> None:
        self._csv.writerows([_as_text(cell) for cell in row] for row in rows)


def write(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A whole CSV file."""
    file = io.BytesIO()
    Writer(file, header).add(rows)
    return file.getvalue()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _as_typed(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def column_name(heading: str) -> str:
    return "_".join(re.findall(r"\w+", heading.casefold()))


def is_header(cells: Iterable[str], columns: Collection[str]) -> bool:
    return sum(column_name(cell) in columns for cell in cells) >= 2


def read(data: bytes, columns: Collection[str]) -> list[list[str]]:
    """Every row, empty ones too, so that row numbers match the spreadsheet's."""
    text = decoded(data)
    if text is None:
        raise Refusal("That file isn't text. In your spreadsheet, save it as CSV and attach that.")
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=_separator(text, columns),
        skipinitialspace=True,
        strict=True,
    )
    rows: list[list[str]] = []
    try:
        rows.extend([_as_typed(cell.strip()) for cell in row] for row in reader)
    except csv.Error as error:
        raise Refusal(
            f"Row {len(rows) + 1} has a quotation mark that is stray or never closed. "
            "Mend it, or save the file from a spreadsheet."
        ) from error
    return rows


def _separator(text: str, columns: Collection[str]) -> str:
    """Only the header is asked: commas in the cells below would outvote a semicolon."""
    for line in text.splitlines():
        for separator in _SEPARATORS:
            if separator in line and is_header(line.split(separator), columns):
                return separator
    return ","
