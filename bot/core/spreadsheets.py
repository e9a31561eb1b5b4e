"""CSV as spreadsheets read and write it."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import IO

from babel.numbers import get_decimal_symbol

from bot.core.errors import UserError
from bot.core.text import decoded
from bot.i18n import babel_locale

MAX_COLUMNS = 256
HEADER_WITHIN = 100  # filled rows from the top

# What a spreadsheet would run. Apostrophes count, so that a name which begins with one survives.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEPARATORS = ",;\t|"
_WORDY_LINE = re.compile(r"^.*\w.*", re.MULTILINE)
_QUOTED_LINE = re.compile(r'^"(?!"*$)((?:[^"]|"")*+)"$', re.MULTILINE)
_LONGEST_HEADING = 100

# Each column has a limit and a message of its own. The reader's limit would look like bad quotes.
csv.field_size_limit(2**30)


class Writer:
    """Writes a CSV file to an open binary file, a few rows at a time. The caller closes it."""

    def __init__(self, file: IO[bytes], header: Sequence[str]) -> None:
        file.write(codecs.BOM_UTF8)  # without the mark, Excel garbles accents
        # Excel expects a semicolon in a language whose decimals take the comma.
        separator = ";" if get_decimal_symbol(babel_locale()) == "," else ","
        self._csv = csv.writer(codecs.getwriter("utf-8")(file), delimiter=separator)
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


def as_typed(cell: str) -> str:
    """A cell without the apostrophe that kept a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def column_name(heading: str) -> str:
    """A heading as the bot names its column: "Second Item" is `second_item`."""
    return "_".join(re.findall(r"\w+", heading[:_LONGEST_HEADING].casefold()))


def is_header(cells: Iterable[str], columns: Collection[str]) -> bool:
    return sum(column_name(cell) in columns for cell in cells) >= 2


def read(data: bytes, columns: Collection[str], *, most: int | None = None) -> list[list[str]]:
    """Every row, empty ones too, so that row numbers match the spreadsheet's.

    It stops after `most` filled rows.
    """
    text = decoded(data)
    if text is None:
        raise UserError(
            "I can't read that file as text. In your spreadsheet, save it as CSV UTF-8, "
            "and attach that."
        )
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    header, separator = _header(text, columns)
    rows: list[list[str]] = []
    empty: list[str] = []  # shared, since a file can hold a million
    filled = 0
    for row in _split(_unwrapped(text, header, separator), separator):
        if filled == most:
            break
        if "".join(row).strip():
            rows.append([cell.strip() for cell in row])
            filled += 1
        else:
            rows.append(empty)
    return rows


def _split(text: str, separator: str) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, row in enumerate(reader, start=1):
            if len(row) > MAX_COLUMNS:
                raise UserError(
                    "Row {row} is over the limit of {limit} columns. "
                    "Delete the columns that you don't use, empty ones too.",
                    row=number,
                    limit=MAX_COLUMNS,
                )
            yield row
    except csv.Error as error:
        raise UserError(
            "Row {row} has a quotation mark that is stray or never closed. "
            "Mend it, or save the file from a spreadsheet.",
            row=number + 1,
        ) from error


def _header(text: str, columns: Collection[str]) -> tuple[str, str]:
    """The header's line and its separator. Commas in the cells below would outvote a semicolon."""
    for line in islice(_WORDY_LINE.finditer(text), HEADER_WITHIN):
        for separator in _SEPARATORS:
            if is_header(map(str.strip, line[0].split(separator, MAX_COLUMNS)), columns):
                return line[0], separator
    return "", ","


def _unwrapped(text: str, header: str, separator: str) -> str:
    """The text as it was before a spreadsheet held each whole line in its first column.

    Saving that can end every line with the spreadsheet's own separator. It also puts lines in
    quotes: all of them, or only those that have a quotation mark.
    """
    bare = header.rstrip(f"{_SEPARATORS} ")
    all_quoted = _QUOTED_LINE.match(bare)
    if stray := set(header.removeprefix(bare)) - {" ", "" if all_quoted else separator}:
        ending = "".join(stray) + " "
        text = "\n".join(line.rstrip(ending) for line in text.split("\n"))
    return _QUOTED_LINE.sub(
        lambda line: line[1].replace('""', '"') if all_quoted or '"' in line[1] else line[0], text
    )
