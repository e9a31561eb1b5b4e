"""Reads a player's or a character's results in one game, for their statistics."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from bot.characters import roster
from bot.core.transaction import Actor, Transaction
from bot.db.sql import Read, Row
from bot.digits import exchanges
from bot.games import contexts, permissions
from bot.games.games import Visibility
from bot.rules import digits, stats, wid
from bot.wid.tests import Gear

# How many results one query looks through.
_PIECE_SIZE = 250
# Rolls share their terms, or a long record would make the garbage collector hold up the bot.
_terms = lru_cache(maxsize=256)(wid.Terms)

# Each query walks the results of the game ?1 in the log's order, from (?2, ?3) on. A row is
# `wanted` if {whose}, a column, holds ?4. Filtering on that would leave a query's work unbounded.
_TESTS = """
    SELECT created_at AS at, number, channel_id, parent_id, private,
           {whose} = ?4 AND NOT void AS wanted,
           rank, hits_needed, harmless, dice, declared, gear,
           helper_id IS NOT NULL AS assisted, corrected_by IS NOT NULL AS amended
    FROM tests WHERE game_id = ?1 AND (created_at, number) > (?2, ?3)
    ORDER BY created_at, number LIMIT ?5"""
_EXCHANGES = f"""
    SELECT created_at AS at, number, channel_id, parent_id, private,
           ?4 IN (attacker_{{whose}}, defender_{{whose}}) AND NOT void AS wanted,
           attacker_{{whose}} IS ?4 AS attacked, rating, call_id, {exchanges.IS_HIDDEN} AS hidden,
           attacker_player_id, attacker_throw, defender_player_id, defender_throw,
           attacker_state = 'absent' OR attacker_at_random OR attacker_player_id IS NULL
             AS attacker_by_chance,
           defender_state = 'absent' OR defender_at_random OR defender_player_id IS NULL
             AS defender_by_chance
    FROM exchanges WHERE game_id = ?1 AND (created_at, number) > (?2, ?3)
    ORDER BY created_at, number LIMIT ?5"""


@dataclass(frozen=True)
class Report:
    """The statistics of the character `name` or, if that is empty, of the reader."""

    reader_id: int
    name: str
    stats: stats.Stats
    throws: Counter[int]  # those that the reader chose, which are for nobody else to see


class _Selection(NamedTuple):
    game_id: int
    visibility: Visibility
    reader_id: int
    character_id: int | None
    with_hidden: bool  # whether exchanges with hidden counters count. Their odds tell the rating


class _Place(NamedTuple):
    channel_id: int
    parent_id: int
    private: bool


async def read(
    tx: Transaction, actor: Actor, visibility: Visibility, name: str | None, *, public: bool
) -> Report:
    """The statistics of the named character, or else the actor, from the places in `visibility`."""
    character = None if name is None else await roster.named(tx, actor, name)
    context = await contexts.of(tx, actor)
    with_hidden = not public and permissions.runs(context, context.game.id)
    selection = _Selection(
        context.game.id, visibility, actor.id, character.id if character else None, with_hidden
    )
    summed, throws = await tx.db.read_ahead(selection, partial(_sum_up, selection))
    return Report(actor.id, character.name if character else "", summed, throws)


async def _sum_up(selection: _Selection, query: Read) -> tuple[stats.Stats, Counter[int]]:
    rolls: Counter[stats.Roll] = Counter()
    async for row in _rows(query, _TESTS, selection):
        rolls[_roll(row)] += 1
    sides: Counter[stats.Side] = Counter()
    throws: Counter[int] = Counter()
    defended: set[int] = set()  # calls, in which one throw may meet several attacks
    async for row in _rows(query, _EXCHANGES, selection):
        if selection.with_hidden or not row["hidden"]:
            sides[_side(row)] += 1
        own = "attacker" if row["attacked"] else "defender"
        if row[f"{own}_by_chance"] or row[f"{own}_player_id"] != selection.reader_id:
            continue
        if row["attacked"] or row["call_id"] not in defended:
            throws[row[f"{own}_throw"]] += 1
        if row["call_id"] and not row["attacked"]:
            defended.add(row["call_id"])
    # The odds of many different terms take too long to work out on the event loop.
    return await asyncio.to_thread(stats.of, rolls, sides), throws


async def _rows(query: Read, sql: str, selection: _Selection) -> AsyncIterator[Row]:
    """The rows that are wanted and may be seen. Other actions run between the pieces."""
    sql = sql.format(whose="character_id" if selection.character_id else "player_id")
    whose, edge = selection.character_id or selection.reader_id, (0, 0)
    while rows := await query(sql, selection.game_id, *edge, whose, _PIECE_SIZE):
        for row in rows:
            place = _Place(row["channel_id"], row["parent_id"], row["private"])
            if row["wanted"] and selection.visibility.reaches(place):
                yield row
        edge = rows[-1]["at"], rows[-1]["number"]


def _roll(row: Row) -> stats.Roll:
    declared, final = Gear(row["declared"]), Gear(row["gear"])
    return stats.Roll(
        _terms(
            rank=row["rank"],
            hits_needed=row["hits_needed"],
            assisted=bool(row["assisted"]),
            expertise=Gear.EXPERTISE in declared,
            harmless=bool(row["harmless"]),
        ),
        dice=tuple(sorted(json.loads(row["dice"]))),
        items=declared.items,
        amended=bool(row["amended"]),
        final_expertise=Gear.EXPERTISE in final,
        final_items=final.items,
        cautious=Gear.CAUTION in final,
    )


def _side(row: Row) -> stats.Side:
    attacked = bool(row["attacked"])
    exchange = digits.Throws(row["rating"], row["attacker_throw"], row["defender_throw"])
    return stats.Side(
        exchange.rating,
        attacked,
        won=exchange.attacker_wins == attacked,
        by_chance=bool(row["attacker_by_chance"] or row["defender_by_chance"]),
    )
