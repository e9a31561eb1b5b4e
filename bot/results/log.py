"""Results in the order that they came. An open challenge is not a result, so no secret is here.

A log may be long, so everything here is for a snapshot.
"""

from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Literal

from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.db.sql import Row
from bot.digits import exchanges
from bot.digits.exchanges import Exchange
from bot.games import contexts
from bot.games.games import Visibility, Where
from bot.rounds import rounds
from bot.rounds.model import Participant, Round
from bot.wid import tests
from bot.wid.tests import Test

Result = Test | Exchange

# Entries on a page, where a party's round counts as two. One can take six rows of a phone's screen.
PAGE = 5

# Each table of results, with the columns of the characters who took part.
_TABLES = {
    "tests": "+character_id, +helper_character_id",
    "exchanges": "attacker_character_id, defender_character_id",
}


@dataclass(frozen=True)
class Selection:
    """Which results a log holds: a channel's, a game's or both, and perhaps one character's."""

    game_id: int  # the game that is asked about, or that is played in the channel now
    visibility: Visibility
    channel_id: int | None = None
    whole_game: bool = True
    character_id: int | None = None


@dataclass(frozen=True)
class Line:
    """A result, with the display names of those in it."""

    result: Result
    message_id: int | None  # its own card or else, as in a quiet round, its round's
    round_message_id: int | None  # its round's summary or, until then, that round's card
    names: Mapping[int, str]


@dataclass(frozen=True)
class Entry:
    """The results of one call or round of a fight, oldest first, or a result that is in none."""

    lines: list[Line]
    round: Round | None
    sealed: list[Participant]  # those whose throw in the round still waits for its rating


async def page(tx: Transaction, selection: Selection, number: int) -> tuple[list[Entry], bool]:
    """A page's entries, newest first, and whether another page follows."""
    ids, more = await _on_page(tx, selection, number)
    found = await _load(tx, "(id IN ?1 OR call_id IN ?1)", ids, selection.character_id)
    by_entry = defaultdict(list)
    for line in found:
        by_entry[line.result.call_id or line.result.id].append(line)
    calls = {each.id: each for each in await rounds.select(tx, "id IN ?", ids)}
    return [_entry(by_entry[it], calls.get(it), selection.character_id) for it in ids], more


def _entry(lines: list[Line], call: Round | None, character_id: int | None) -> Entry:
    results = (each.result for each in lines)
    rated = {each.position for each in results if isinstance(each, Exchange) and each.was_sealed}
    sealed = [it for it in (call.participants if call else ()) if it.action == "sealed"]
    waiting = (each for each in sealed if each.position not in rated)
    return Entry(lines, call, [it for it in waiting if character_id in (None, it.character_id)])


async def _on_page(tx: Transaction, selection: Selection, number: int) -> tuple[list[int], bool]:
    """The ids of a page's entries. A round stands where its latest result does."""
    ids: list[int] = []
    seen, at_page, room = set(), 0, PAGE
    async for rows in _visible(tx, selection, "DESC"):
        for row in rows:
            if row["entry_id"] in seen:
                continue
            seen.add(row["entry_id"])
            size = 2 if row["in_party"] else 1
            if size > room:
                at_page, room = at_page + 1, PAGE
            room -= size
            if at_page > number:
                return ids, True
            if at_page == number:
                ids.append(row["entry_id"])
    return ids, False


async def every_line(tx: Transaction, selection: Selection) -> AsyncIterator[list[Line]]:
    """A whole log, oldest first, a few results at a time."""
    async for rows in _visible(tx, selection, "ASC"):
        yield await _load(tx, "id IN ?1", [row["id"] for row in rows])


async def withheld(tx: Transaction, game_id: int, visibility: Visibility) -> Counter[Where]:
    """How many of a game's results were played in each place that the reader may not see."""
    found: Counter[Where] = Counter()
    for table in _TABLES:
        sql = f"""SELECT channel_id, parent_id, private, count(*) AS results FROM {table}
                  WHERE game_id = ? GROUP BY +channel_id, +parent_id, +private"""
        async for rows in tx.db.batches(sql, game_id):
            found.update({Where.of(row): row["results"] for row in rows})
    return Counter({where: n for where, n in found.items() if not visibility.reaches(where)})


async def _visible(
    tx: Transaction, selection: Selection, order: Literal["ASC", "DESC"]
) -> AsyncIterator[list[Row]]:
    """Each SELECT walks an index in order, and SQLite merges them."""
    # What an ended game played in this channel is no part of the named game that followed it.
    is_current = "?2 IN (game_id, guild_id) OR NOT (SELECT ended FROM games WHERE id = game_id)"
    places = [f"channel_id = ?1 AND coalesce({is_current}, 1)"]
    if selection.whole_game:
        places.append("game_id = ?2 AND channel_id IS NOT ?1")
    selects = (
        f"""SELECT id, created_at, number, channel_id, parent_id, private,
                   coalesce(call_id, id) AS entry_id,
                   (SELECT 1 FROM participants AS it WHERE it.round_id = call_id
                      AND it.position > 0) AS in_party
            FROM {table} WHERE {place} AND (?3 IS NULL OR ?3 IN ({characters}))"""
        for place in places
        for table, characters in _TABLES.items()
    )
    sql = f"{' UNION ALL '.join(selects)} ORDER BY created_at {order}, number {order}"
    values = selection.channel_id, selection.game_id, selection.character_id
    async for rows in tx.db.batches(sql, *values):
        yield [row for row in rows if selection.visibility.reaches(Where.of(row))]


async def _load(
    tx: Transaction, where: str, ids: list[int], character_id: int | None = None
) -> list[Line]:
    """The results that `where` finds with the ids as ?1, oldest first."""
    where += " AND (?2 IS NULL OR ?2 IN ({}))"
    found: list[Result] = [
        *await tests.select(tx, where.format(_TABLES["tests"]), ids, character_id),
        *await exchanges.select(tx, where.format(_TABLES["exchanges"]), ids, character_id),
    ]
    tx.clear_cache()  # or it would come to hold the whole log
    if not found:
        return []
    cards = await tx.db.all(
        """SELECT subject_id, message_id FROM messages
           WHERE subject_id IN ? AND kind NOT IN ? AND is_card AND +user_id IS NULL ORDER BY +id""",
        [id_ for each in found for id_ in (each.id, each.call_id) if id_],
        [MessageKind.CHALLENGE, MessageKind.STALL],
    )
    posted = {card["subject_id"]: card["message_id"] for card in cards}
    people = {person for each in found for person in each.people}
    names = await contexts.names_of(tx, found[0].guild_id, people)
    return [
        Line(each, posted.get(each.id, posted.get(each.call_id)), posted.get(each.call_id), names)
        for each in sorted(found, key=lambda each: (each.created_at, each.number))
    ]
