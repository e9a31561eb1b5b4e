"""What a round did to strain and points, which its summary shows however play goes on.

When a call ends, its `record` keeps the figures of each sheet and counter involved, by id. What its
own results moved is read from the ledger, so that a correction shows as if it had always been so.
The record holds no character's name, so forgetting someone need not rewrite it.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from bot import ledger
from bot.characters import roster
from bot.characters.sheet import Character, Sheet
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.db.sql import Row
from bot.games import games
from bot.ledger import NO_LIMIT, Account, Cause, Change, Operation, Tally
from bot.rounds.model import Round

_OF_SHEET = ("strain", "points", "total_points", "ranked")
_OF_COUNTER = ("name", "points", "total_points", "hidden", "note")

_END = f"""(SELECT iif(status = 'open', {NO_LIMIT}, coalesce(last_entry_id, 0))
            FROM rounds WHERE id = ?1)"""
# The round's own entries, and all others on the same totals from its first until the round ended.
_ENTRIES = f"""SELECT *, id > {_END} AS is_late FROM (
    SELECT * FROM ledger WHERE round_id = ?1
    UNION SELECT ledger.* FROM (SELECT owner_id, tally, min(id) AS first FROM ledger
                                WHERE round_id = ?1 GROUP BY +owner_id, +tally) AS own
    CROSS JOIN ledger ON (ledger.owner_id, ledger.tally) = (own.owner_id, own.tally)
    WHERE id BETWEEN first AND {_END})"""


@dataclass(frozen=True)
class Movements:
    """What a round's results did, as corrected."""

    overall: dict[tuple[int | None, Tally], Change] = field(default_factory=dict)  # by owner
    by_result: dict[int, Change] = field(default_factory=dict)  # to points, by the result's number


@dataclass(frozen=True)
class Totals:
    """The sheets and counters as a round left them."""

    sheets: dict[int | None, Character]  # by id
    counters: list[Counter]
    moved: Movements
    strain_alert: int | None
    superseded: bool  # whether a void has reopened the call since


async def snapshot(
    tx: Transaction, call: Round, character_ids: Iterable[int | None]
) -> dict[str, dict[str, Any]]:
    """The record of a round that ends now. It has its own counters, and others that stand here."""
    game = await games.by_id(tx, call.game_id)
    kept = [each for each in await counters.of_game(tx, game.id) if each.shows_in(call.channel_id)]
    shown = [each for each in kept if each.id in call.options.counter_ids]
    shown += [it for it in kept if it.stands and it.is_at_table(game, call) and it not in shown]
    sheets = (await roster.by_ids(tx, character_ids)).values()
    return {
        "": {"strain_alert": game.settings.strain_alert},
        **{str(it.id): {name: getattr(it, name) for name in _OF_SHEET} for it in sheets},
        **{str(it.id): {name: getattr(it, name) for name in _OF_COUNTER} for it in shown},
    }


async def read(
    tx: Transaction, call: Round, ending: int | None, others: Mapping[int | None, str] | None = None
) -> Totals:
    """What the summary of one of a call's endings shows. `others` names outside characters."""
    names = {each.character_id: each.name for each in call.participants} | dict(others or {})
    moved = await movements(tx, call)
    figures = {int(id_): dict(each) for id_, each in call.record.items() if id_}
    for (owner_id, tally), change in moved.overall.items():
        kept = figures.get(owner_id or 0)
        if kept and kept[tally] != change["after"]:
            kept[tally] = change["after"]
            if change["hidden"]:  # it may have been hidden since the round ended
                kept["hidden"] = True
    of_counters = {id_: each for id_, each in figures.items() if "name" in each}
    for each in await counters.by_ids(tx, list(of_counters), removed_too=True):
        of_counters[each.id]["name"] = each.name
    blank = Character(id=0, guild_id=call.guild_id, **Sheet.blank(0).facts())
    unplaced: dict[str, Any] = {"parent_id": 0, "position": 0, "group_name": "", "damage": None}
    return Totals(
        sheets={
            id_: replace(blank, id=id_, name=names.get(id_, ""), **each)
            for id_, each in figures.items()
            if id_ not in of_counters
        },
        counters=[
            Counter(id=id_, game_id=call.game_id, known=True, **unplaced, **each)
            for id_, each in of_counters.items()
        ],
        moved=moved,
        strain_alert=call.record.get("", {}).get("strain_alert"),
        superseded=call.is_open or (ending or 0) != call.endings,
    )


async def movements(tx: Transaction, call: Round) -> Movements:
    """Play a round's part of the ledger over again, with its results as they now stand."""
    rows = await tx.db.all(_ENTRIES, call.id)
    rows.sort(key=lambda row: (row["owner_id"], row["tally"], row["id"]))
    moved = Movements()
    for account, entries in groupby(rows, key=lambda row: (row["owner_id"], row["tally"])):
        moved.overall[account] = await _replayed(tx, call, list(entries), moved.by_result)
    return moved


async def _replayed(
    tx: Transaction, call: Round, entries: list[Row], by_result: dict[int, Change]
) -> Change:
    """What one total did over a round. Each of the round's own hits is added to `by_result`."""
    own = [each for each in entries if each["round_id"] == call.id]
    amounts = {each["number"]: each["amount"] for each in own}  # the last correction counts
    first, hidden = entries[0], any(each["hidden"] for each in own)
    start, total = first["before"], first["total"]
    if _is_late_hit(call, first) and (left := call.record.get(str(first["owner_id"]))):
        start, total = left["points"], left["total_points"]  # as if it had hit in its round
    overall = Change(name="", before=start, after=start, total=total, hidden=hidden, on_sheet=False)
    last = next((each for each in reversed(entries) if not each["is_late"]), None)
    for each in entries:
        operation, before, limit = Operation(each["operation"]), overall["after"], each["total"]
        if each["round_id"] != call.id and operation is Operation.CORRECT:
            overall["after"] = Operation.ADD.applied(before, each["after"] - each["before"], limit)
        elif each["round_id"] != call.id:
            overall["after"] = operation.applied(before, each["amount"], limit)
        elif operation is not Operation.CORRECT:
            overall["after"] = operation.applied(before, amounts[each["number"]], limit)
            if each["tally"] == "points":
                by_result[each["number"]] = {**overall, "before": before, "total": limit}
        if each is last:
            overall["after"] = await _at_its_end(tx, own, last)
    return overall


async def _at_its_end(tx: Transaction, own: list[Row], last: Row) -> int:
    """The total after a round's `last` entry, with what was later corrected of its `own`.

    Only the ledger is exact where a result of an earlier round was corrected meanwhile.
    """
    in_time = {each["number"] for each in own if not each["is_late"]}
    late = {it["number"]: it["amount"] for it in own if it["is_late"] and it["number"] in in_time}
    account = Account(last["owner_id"], 0, "", last["tally"], last["after"], last["total"])
    return await ledger.replayed(tx, account, late, last["id"] + 1) or 0


def _is_late_hit(call: Round, entry: Row) -> bool:
    """Whether an exchange dealt it after its round. An entry made by a migration has no time."""
    is_hit = entry["cause"] == Cause.HIT and entry["number"] != call.number  # not a Danger's Apply
    return bool(is_hit and entry["is_late"] and entry["created_at"])
