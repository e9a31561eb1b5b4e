"""Reads a player's or a character's results in one game, for their statistics."""

import asyncio
import json
from collections import Counter
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import lru_cache

from bot.characters import roster
from bot.core.transaction import Actor, Transaction
from bot.db.sql import Row
from bot.digits import exchanges
from bot.games import contexts, permissions
from bot.games.games import Visibility, Where
from bot.rules import digits, stats, wid
from bot.wid.tests import Gear

# Rolls share their terms, or a long record would make the garbage collector hold up the bot.
_terms = lru_cache(maxsize=256)(wid.Terms)

# The results in the game ?1 whose column {whose} holds ?2.
_TESTS = """
    SELECT channel_id, parent_id, private, rank, hits_needed, harmless, dice, declared, gear,
           helper_id IS NOT NULL AS assisted, corrected_by IS NOT NULL AS amended
    FROM tests WHERE game_id = ?1 AND {whose} = ?2 AND NOT void"""
_EXCHANGES = f"""
    SELECT channel_id, parent_id, private,
           attacker_{{whose}} IS ?2 AS attacked, rating, call_id, {exchanges.IS_HIDDEN} AS hidden,
           attacker_player_id, attacker_throw, defender_player_id, defender_throw,
           attacker_state = 'absent' OR attacker_at_random OR attacker_player_id IS NULL
             AS attacker_by_chance,
           defender_state = 'absent' OR defender_at_random OR defender_player_id IS NULL
             AS defender_by_chance
    FROM exchanges
    WHERE game_id = ?1 AND ?2 IN (attacker_{{whose}}, defender_{{whose}}) AND NOT void"""


@dataclass(frozen=True)
class Report:
    """The statistics of the character `name` or, if that is empty, of the reader."""

    reader_id: int
    name: str
    stats: stats.Stats
    throws: Counter[int]  # those that the reader chose. A public report has none


async def read(
    tx: Transaction, actor: Actor, visibility: Visibility, name: str | None, *, public: bool
) -> Report:
    """The statistics of the named character, or else the actor, from the places in `visibility`."""
    character = None if name is None else await roster.named(tx, actor, name)
    context = await contexts.of(tx, actor)
    # The odds of an exchange with a hidden counter would tell its rating.
    with_hidden = not public and permissions.runs(context, context.game.id)

    async def visible(query: str) -> AsyncIterator[Row]:
        sql = query.format(whose="character_id" if character else "player_id")
        async for rows in tx.db.batches(sql, context.game.id, (character or actor).id):
            for row in rows:
                if visibility.reaches(Where.of(row)):
                    yield row

    rolls: Counter[stats.Roll] = Counter()
    async for row in visible(_TESTS):
        rolls[_roll(row)] += 1
    sides, throws = await _count_exchanges(visible(_EXCHANGES), actor.id, with_hidden)
    # The odds of many different terms take too long to work out on the event loop.
    summed = await asyncio.to_thread(stats.of, rolls, sides)
    return Report(
        actor.id, character.name if character else "", summed, Counter() if public else throws
    )


async def _count_exchanges(
    rows: AsyncIterator[Row], reader_id: int, with_hidden: bool
) -> tuple[Counter[stats.Side], Counter[int]]:
    sides: Counter[stats.Side] = Counter()
    throws: Counter[int] = Counter()
    defended: set[int] = set()  # calls, in which one throw may meet several attacks
    async for row in rows:
        if with_hidden or not row["hidden"]:
            sides[_side(row)] += 1
        own = "attacker" if row["attacked"] else "defender"
        if row[f"{own}_by_chance"] or row[f"{own}_player_id"] != reader_id:
            continue
        if row["attacked"] or row["call_id"] not in defended:
            throws[row[f"{own}_throw"]] += 1
        if row["call_id"] and not row["attacked"]:
            defended.add(row["call_id"])
    return sides, throws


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
