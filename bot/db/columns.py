"""Maps a table's columns to a dataclass's fields, so that the columns are named in one place."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from bot.db.transaction import Row

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record", bound="DataclassInstance")


class Columns(Generic[Record]):
    """Each field of `record` is the column of that name, but for those `derived` or `apart`.

    `derived` fields are read with an SQL expression and never written, and those `apart` are the
    caller's to supply. `as_json` fields are stored as JSON. `types` gives a value its Python type.
    """

    def __init__(
        self,
        table: str,
        record: type[Record],
        *,
        types: Mapping[str, Callable[[Any], object]] | None = None,
        as_json: Collection[str] = (),
        derived: Mapping[str, str] | None = None,
        apart: Collection[str] = (),
    ) -> None:
        self._record, self._types, self._as_json = record, types or {}, as_json
        derived = derived or {}
        self._stored = [each.name for each in fields(record) if each.name not in {*derived, *apart}]
        self._sources = {name: f"{table}.{name}" for name in self._stored} | dict(derived)
        self._selected = self._select("")

    def selected(self, prefix: str = "") -> str:
        """What follows SELECT. A prefix tells two tables' columns apart in one row."""
        return self._select(prefix) if prefix else self._selected

    def _select(self, prefix: str) -> str:
        return ", ".join(f"{sql} AS {prefix}{name}" for name, sql in self._sources.items())

    def read(self, row: Row, prefix: str = "", **apart: object) -> Record:
        values = {name: row[prefix + name] for name in self._sources}
        for name in self._as_json:
            values[name] = json.loads(values[name])
        for name, convert in self._types.items():
            values[name] = convert(values[name])
        return self._record(**values, **apart)

    def row(self, record: Record) -> Row:
        row = {name: getattr(record, name) for name in self._stored}
        return row | {name: json.dumps(row[name]) for name in self._as_json if name in row}

    def changes(self, before: Record, after: Record) -> Row:
        """The columns that differ, with their new values."""
        was = self.row(before)
        return {name: value for name, value in self.row(after).items() if value != was[name]}
