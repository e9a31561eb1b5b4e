"""A challenge's terms, and what its two throws come to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bot import ledger
from bot.characters import roster
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.ledger import Holder, Operation, Table, Toll
from bot.rounds.model import Round
from bot.rules.digits import Throws


@dataclass(frozen=True)
class Terms:
    rating: int
    damage: int | None
    swapped: bool = False  # whether its sides are the other way round from its fight's first
    seat: int | None = (
        None  # in an exchange of a call, the position there of its player's participant
    )
    is_check: bool = False  # whether it is a test of skill against the bot, such as a climb
    was_sealed: bool = False  # whether it was thrown before it was rated
    hidden: bool = False  # whether its counter was hidden then. That outlasts the counter

    @classmethod
    def of(cls, challenge: Round) -> Self:
        return cls(**challenge.terms)


def exchange_of(challenge: Round) -> Throws | None:
    """The two throws, once they may be seen."""
    attack, defence = (each.throw for each in challenge.participants)
    if challenge.is_open or attack is None or defence is None:
        return None
    return Throws(Terms.of(challenge).rating, attack, defence)


def damage_of(challenge: Round) -> int:
    """What a win deals, before any doubling. 0 if nobody said."""
    return challenge.participants[0].damage or Terms.of(challenge).damage or 0


def dealt(challenge: Round) -> int:
    """The damage of a challenge that has been revealed."""
    exchange = exchange_of(challenge)
    return exchange.damage(damage_of(challenge)) if exchange else 0


def struck_id(challenge: Round) -> int | None:
    """The counter or sheet that its damage is for."""
    defender = challenge.participants[1]
    return defender.counter_id or defender.character_id


def verdict(exchange: Throws) -> str:
    """As the log's file gives it, in English."""
    winner = "Attacker wins" if exchange.attacker_wins else "Defender wins"
    return f"{winner}: Critical success" if exchange.critical else winner


@dataclass(frozen=True)
class _Defender:
    table: Table
    holder: Holder
    hidden: bool = False

    def toll(self, after: int) -> Toll:
        return ledger.toll(self.table, self.holder, after, hidden=self.hidden)


async def land(tx: Transaction, challenge: Round, damage: int) -> Toll | None:
    """Deal damage, if the challenge is a GM's and its defender keeps points in its game."""
    if not (damage and challenge.by_gm):
        return None
    struck = await _defender(tx, challenge, must_be_in_game=True)
    if struck is None:
        return None
    return struck.toll(
        await ledger.move_points(
            tx, struck.table, struck.holder, Operation.REMOVE, damage, number=challenge.number
        )
    )


async def take_back(tx: Transaction, challenge: Round) -> Toll | None:
    """Undo a challenge's damage. None if it dealt none, or what took it is gone."""
    struck = await _defender(tx, challenge, must_be_in_game=False) if challenge.toll else None
    if struck is None:
        return None
    return struck.toll(await ledger.give_back(tx, struck.table, struck.holder, challenge.number))


async def _defender(
    tx: Transaction, challenge: Round, *, must_be_in_game: bool
) -> _Defender | None:
    participant = challenge.participants[1]
    for counter in await counters.by_ids(tx, [participant.counter_id]):
        return _Defender("counters", counter, counter.hidden)
    character = (
        await roster.by_id(tx, participant.character_id) if participant.character_id else None
    )
    if character is None or not character.total_points:
        return None
    if must_be_in_game and not character.is_in(challenge.game_id):
        return None
    return _Defender("characters", character)


@dataclass(frozen=True)
class CallTerms:
    rating: int
    damage: int | None = None
    defend: bool = False
    npc: str = ""  # empty if the GM's form picked the targets, or there is no name
    counter_ids: Sequence[int] = ()  # the targets, or the attackers
    hidden: bool = False  # whether any of them was hidden when it opened

    @classmethod
    def of(cls, call: Round) -> Self:
        return cls(**call.terms)

    @property
    def is_check(self) -> bool:
        """Whether it is a test of skill, such as a climb, with nobody to hit and no damage."""
        return not (self.npc or self.counter_ids or self.damage)

    @property
    def target_ids(self) -> Sequence[int]:
        return () if self.defend else self.counter_ids
