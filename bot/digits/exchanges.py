"""An exchange is a DIGITS result: two revealed throws, their rating, and the damage they dealt."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bot import ledger
from bot.characters import roster
from bot.characters.sheet import current_name
from bot.core.transaction import Transaction, new_id
from bot.counters import counters
from bot.db.sql import Columns
from bot.games import servers
from bot.games.contexts import current_nickname
from bot.ledger import Account, Cause, Change, Move, Operation
from bot.rounds.model import Round, Side, State
from bot.rules.digits import Throws


@dataclass(frozen=True, kw_only=True)
class Exchange:
    id: int
    guild_id: int
    game_id: int
    number: int
    channel_id: int
    parent_id: int
    private: bool
    opened_at: int
    created_at: int
    round_id: int  # where it was thrown. A duel or a sealed throw has the same id as its exchange
    call_id: int | None = None  # the call whose summary lists it
    position: int | None = None  # and its player's position there
    attacker: Side
    defender: Side
    rating: int
    damage: int  # of a win, before any doubling
    is_check: bool = False  # whether it is a test of skill against the bot, such as a climb
    was_sealed: bool = False
    hidden: bool = False  # whether its counter is or was hidden, so that only GMs see the rating
    corrected_by: int | None = None
    void: bool = False
    entry: Change | None = None  # its defender's points when it was thrown, from the ledger
    # The rest is its round's.
    caller_id: int
    by_gm: bool
    note: str
    quiet: bool
    game_ended: bool = False

    @cached_property
    def throws(self) -> Throws:
        assert self.attacker.throw
        assert self.defender.throw
        return Throws(self.rating, self.attacker.throw, self.defender.throw)

    @property
    def dealt(self) -> int:
        return self.throws.damage(self.damage)

    @property
    def change(self) -> Change | None:
        """What its damage did, at its present rating."""
        if not (self.entry and self.dealt):
            return None
        return {**self.entry, "after": max(0, self.entry["before"] - self.dealt)}

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.attacker, self.defender

    @property
    def is_defence(self) -> bool:
        """Whether the bot attacks a player."""
        return self.attacker.player_id is None

    @property
    def player(self) -> Side:
        """The player's side, in an exchange against the bot."""
        return self.defender if self.is_defence else self.attacker

    @property
    def foe(self) -> Side:
        return self.attacker if self.is_defence else self.defender

    @property
    def went_well(self) -> bool:
        """For the player, in an exchange against the bot."""
        return self.throws.attacker_wins != self.is_defence

    @property
    def succeeded(self) -> bool:
        """Whether the check succeeded, or else the attack hit."""
        return self.went_well if self.is_check else self.throws.attacker_wins

    @property
    def stands_alone(self) -> bool:
        """Whether it is a duel's or a sealed throw's, and so has a card of its own."""
        return self.id == self.round_id

    @property
    def struck_id(self) -> int | None:
        """The counter or sheet that its damage is for."""
        return self.defender.counter_id or self.defender.character_id

    @property
    def post_id(self) -> int | None:
        return self.attacker.post_id or self.defender.post_id

    @property
    def player_ids(self) -> list[int]:
        return [each.player_id for each in self.sides if each.player_id]

    @property
    def people(self) -> list[int | None]:
        return [*self.player_ids, self.caller_id, self.corrected_by]

    def move(self, account: Account, operation: Operation, amount: int, cause: Cause) -> Move:
        return Move(account, operation, amount, cause, self.number, self.call_id or self.round_id)


def _side_columns(side: str) -> Columns[Side]:
    name = current_name(f"{side}_name", f"{side}_character_id", f"{side}_counter_id")
    nickname = current_nickname(f"{side}_nickname", "exchanges.guild_id", f"{side}_player_id")
    read_as = {"name": name, "nickname": nickname}
    return Columns("exchanges", Side, prefix=f"{side}_", types={"state": State}, read_as=read_as)


_READ_FROM_ROUND = ("caller_id", "by_gm", "note", "quiet")
_COPIED_FROM_ROUND = ("guild_id", "game_id", "channel_id", "parent_id", "private", "opened_at")
IS_HIDDEN = """(exchanges.hidden OR EXISTS (SELECT 1 FROM counters AS it WHERE it.hidden
    AND it.id = coalesce(attacker_counter_id, defender_counter_id)))"""
_ATTACKER, _DEFENDER = _side_columns("attacker"), _side_columns("defender")
_COLUMNS = Columns(
    "exchanges",
    Exchange,
    types={"entry": lambda stored: stored and json.loads(stored)},
    read_as={"hidden": IS_HIDDEN},
    derived={
        **{name: f"rounds.{name}" for name in _READ_FROM_ROUND},
        "game_ended": "(SELECT ended FROM games WHERE id = exchanges.game_id)",
        "entry": """(SELECT json_object('name', defender_name, 'before', before, 'after', after,
                'total', total, 'hidden', it.hidden, 'on_sheet', defender_counter_id IS NULL)
            FROM ledger AS it WHERE it.round_id = coalesce(call_id, exchanges.round_id)
              AND it.number = exchanges.number ORDER BY it.id LIMIT 1)""",
    },
    apart=["attacker", "defender"],
)


async def select(tx: Transaction, where: str, *values: object) -> list[Exchange]:
    """Exchanges, oldest first."""
    rows = await tx.db.all(
        f"""SELECT {_COLUMNS.selected()}, {_ATTACKER.selected()}, {_DEFENDER.selected()}
            FROM (SELECT * FROM exchanges WHERE {where}) AS exchanges
            CROSS JOIN rounds ON rounds.id = exchanges.round_id ORDER BY +exchanges.number""",
        *values,
    )
    found = [
        _COLUMNS.read(it, attacker=_ATTACKER.read(it), defender=_DEFENDER.read(it)) for it in rows
    ]
    for each in found:
        tx.cache(_read, each.id, each)
    return found


async def by_id(tx: Transaction, exchange_id: int | None) -> Exchange | None:
    return await tx.once(_read, exchange_id)


async def _read(tx: Transaction, exchange_id: int | None) -> Exchange | None:
    return next(iter(await select(tx, "id = ?", exchange_id)), None)


async def numbered(tx: Transaction, guild_id: int, number: int) -> Exchange | None:
    return next(iter(await select(tx, "guild_id = ? AND number = ?", guild_id, number)), None)


async def of_call(tx: Transaction, call_id: int) -> list[Exchange]:
    return await select(tx, "call_id = ?", call_id)


async def record(
    tx: Transaction, round_: Round, attacker: Side, defender: Side, **details: Any
) -> Exchange:
    """Store two throws made in a round, and deal their damage if the round is a GM's.

    `details` are the rating, the damage, and any other fields of the exchange's own.
    """
    fields = {name: getattr(round_, name) for name in (*_READ_FROM_ROUND, *_COPIED_FROM_ROUND)}
    if round_.rules.summary:
        number = await servers.take_number(tx, round_.guild_id)
        fields |= {"id": new_id(), "number": number, "call_id": round_.id}
    else:
        fields |= {"id": round_.id, "number": round_.number}
    fields |= {"created_at": tx.now, "round_id": round_.id}
    made = Exchange(attacker=attacker, defender=defender, **fields, **details)
    row = _COLUMNS.row(made) | _ATTACKER.row(attacker) | _DEFENDER.row(defender)
    await tx.db.insert("exchanges", row)
    made = replace(made, entry=await deal_damage(tx, made))
    tx.cache(_read, made.id, made)
    return made


async def change(tx: Transaction, exchange: Exchange, **fields: Any) -> Exchange:
    await tx.db.update("exchanges", exchange.id, **fields)
    tx.clear_cache()
    return replace(exchange, **fields)


async def deal_damage(tx: Transaction, exchange: Exchange) -> Change | None:
    """Take its damage off the defender, if that keeps points in its game.

    A miss gets an entry too, which marks the place for an amendment.
    """
    if not (exchange.damage and exchange.by_gm):
        return None
    account = await struck_account(tx, exchange, must_be_in_game=True)
    if account is None:
        return None
    hit = exchange.move(account, Operation.REMOVE, exchange.dealt, Cause.HIT)
    return (await ledger.record(tx, hit))[0]


async def struck_account(
    tx: Transaction, exchange: Exchange, *, must_be_in_game: bool = False
) -> Account | None:
    """The defender's points, unless it keeps none or is gone."""
    defender = exchange.defender
    for counter in await counters.by_ids(tx, [defender.counter_id]):
        return counter.account
    character = await roster.by_id(tx, defender.character_id) if defender.character_id else None
    if character is None or not character.total_points:
        return None
    if must_be_in_game and not character.is_in(exchange.game_id):
        return None
    return character.account("points")
