"""The statements that an action runs, and the mapping between rows and dataclasses."""

import json
import re
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping
from dataclasses import fields
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import aiosqlite

Row = dict[str, Any]
T = TypeVar("T")

# Rows in one INSERT. A longer one is slow to compile, and `sqlite3` then caches megabytes for it.
_MAX_IN_ONE = 50
# Rows of a long query that the event loop handles before it turns to other work.
_BATCH_SIZE = 100

Record = TypeVar("Record", bound="DataclassInstance")


@lru_cache(maxsize=128)
def _with_lists(sql: str) -> str:
    """SQLite binds no list, and a blank for each item would make a new statement of each length."""
    return re.sub(r"\bIN (\?\d*)", r"IN (SELECT value FROM json_each(\1))", sql)


def _bound(values: Iterable[object]) -> list[object]:
    return [
        json.dumps(each, ensure_ascii=False) if isinstance(each, list | tuple) else each
        for each in values
    ]


def _as_dicts(found: Iterable[aiosqlite.Row]) -> list[Row]:
    rows = [*found]
    names = rows[0].keys() if rows else []
    return [dict(zip(names, row, strict=True)) for row in rows]


class Request(NamedTuple):
    """A request to be forgotten. Each has a later time than the last, whatever the clock does."""

    at: int
    user_id: int


class Sql:
    """One action's statements. Each is a hop to aiosqlite's thread, so none is spent idly."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection
        self._shares_commit = connection.in_transaction
        self._wrote = False
        self._cursors: list[aiosqlite.Cursor] = []
        # For the event loop to do while the disk is busy with the commit, which may yet fail.
        self.meanwhile: list[Callable[[], None]] = []
        # Set by an action whose deleted rows must not linger in the write-ahead log.
        self.erases = False
        self.forgets: list[Request] = []

    async def all(self, sql: str, *values: object) -> list[Row]:
        """A query's rows. A list or tuple is bound as JSON, and `IN ?` looks among its items."""
        return _as_dicts(await self._connection.execute_fetchall(_with_lists(sql), _bound(values)))

    async def batches(self, sql: str, *values: object) -> AsyncIterator[list[Row]]:
        """As `all`, a few rows at a time. This is for a snapshot, where it holds up nobody."""
        cursor = await self._connection.execute(_with_lists(sql), _bound(values))
        self._cursors.append(cursor)
        while rows := await cursor.fetchmany(_BATCH_SIZE):
            yield _as_dicts(rows)

    async def aclose(self) -> None:
        """End the queries that were not read to their end, which would keep the snapshot open."""
        for cursor in self._cursors:
            await cursor.close()

    async def one(self, sql: str, *values: object) -> Row | None:
        return next(iter(await self.all(sql, *values)), None)

    async def count(self, sql: str, *values: object) -> int:
        """The value of a query that selects a single number."""
        (row,) = await self.all(sql, *values)
        (number,) = row.values()
        return int(number)

    async def write(self, sql: str, *values: object) -> list[Row]:
        """Run an INSERT, UPDATE or DELETE. `sqlite3` begins the transaction in the same hop."""
        if self._shares_commit and not self._wrote:
            await self.all("SAVEPOINT action")
        self._wrote = True
        return await self.all(sql, *values)

    async def insert(
        self, table: str, *rows: Mapping[str, object], then: str = "", verb: str = "INSERT"
    ) -> list[Row]:
        """Insert rows that have the same columns, with a statement that ends with `then`."""
        if not rows:
            return []
        columns = list(rows[0])

        def statement(count: int) -> str:
            blanks = ", ".join([f"({', '.join('?' * len(columns))})"] * count)
            return f"{verb} INTO {table} ({', '.join(columns)}) VALUES {blanks} {then}"

        def values(start: int, count: int) -> list[object]:
            return [row[column] for row in rows[start : start + count] for column in columns]

        # The odd rows go first, so that the rest fill whole statements.
        first = len(rows) if "RETURNING" in then else len(rows) % _MAX_IN_ONE or _MAX_IN_ONE
        returned = await self.write(statement(first), *values(0, first))
        if rest := [values(at, _MAX_IN_ONE) for at in range(first, len(rows), _MAX_IN_ONE)]:
            await self._connection.executemany(statement(_MAX_IN_ONE), rest)
        return returned

    async def update(self, table: str, row_id: int, **changes: object) -> None:
        if not changes:
            return
        assignments = ", ".join(f"{column} = ?" for column in changes)
        await self.write(
            f"UPDATE {table} SET {assignments} WHERE id = ?", *changes.values(), row_id
        )

    async def undo(self) -> None:
        """Take back this action's writes, and nobody else's."""
        if self._wrote and self._shares_commit:
            await self.all("ROLLBACK TO action")
        elif self._wrote:
            await self._connection.rollback()


if TYPE_CHECKING:
    from _typeshed import DataclassInstance


class Columns(Generic[Record]):
    """Maps each field of `record` to the column of that name, after any `prefix`.

    `derived` fields are read with an SQL expression and never written. `read_as` fields are read
    with one too, but also written. Those `apart` are the caller's to supply. `as_json` fields are
    stored as JSON, and `types` gives a value its Python type.
    """

    def __init__(
        self,
        table: str,
        record: type[Record],
        *,
        prefix: str = "",
        types: Mapping[str, Callable[[Any], object]] | None = None,
        as_json: Collection[str] = (),
        derived: Mapping[str, str] | None = None,
        read_as: Mapping[str, str] | None = None,
        apart: Collection[str] = (),
    ) -> None:
        self._record, self._prefix = record, prefix
        self._types, self._as_json = types or {}, as_json
        derived = derived or {}
        self._stored = [each.name for each in fields(record) if each.name not in {*derived, *apart}]
        self._sources = {name: f"{table}.{prefix}{name}" for name in self._stored}
        self._sources |= {**derived, **(read_as or {})}
        self._selected = self._select(prefix)

    def selected(self, alias: str = "") -> str:
        """What follows SELECT. An `alias` goes before each name, to tell two tables apart."""
        return self._select(alias) if alias else self._selected

    def _select(self, alias: str) -> str:
        return ", ".join(f"{sql} AS {alias}{name}" for name, sql in self._sources.items())

    def values(self, row: Row, alias: str = "") -> dict[str, Any]:
        alias = alias or self._prefix
        values = {name: row[alias + name] for name in self._sources}
        for name in self._as_json:
            values[name] = json.loads(values[name])
        for name, convert in self._types.items():
            values[name] = convert(values[name])
        return values

    def read(self, row: Row, alias: str = "", **apart: object) -> Record:
        return self._record(**self.values(row, alias), **apart)

    def row(self, record: Record) -> Row:
        row = {name: getattr(record, name) for name in self._stored}
        row |= {name: json.dumps(row[name], default=vars) for name in self._as_json if name in row}
        return {self._prefix + name: value for name, value in row.items()} if self._prefix else row

    def changes(self, before: Record, after: Record) -> Row:
        """The columns that differ, with their new values."""
        was = self.row(before)
        return {name: value for name, value in self.row(after).items() if value != was[name]}
