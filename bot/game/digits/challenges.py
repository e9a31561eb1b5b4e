"""A challenge's terms, and what its two throws come to."""

from dataclasses import dataclass
from typing import Self

from bot.game.prompts import Prompt
from bot.rules.digits import Exchange


@dataclass(frozen=True)
class Terms:
    rating: int
    damage: int | None
    swapped: bool = False  # whether its sides are the other way round from its fight's first
    seat: int | None = None  # in an exchange of a call, the position there of its player's seat
    is_check: bool = False  # whether it is a test of skill against the bot, such as a climb
    was_sealed: bool = False  # whether it was thrown before it was rated
    hidden: bool = False  # whether its counter was hidden then. That outlasts the counter

    @classmethod
    def of(cls, challenge: Prompt) -> Self:
        return cls(**challenge.terms)


def exchange_of(challenge: Prompt) -> Exchange | None:
    """The two throws, once they may be seen."""
    attack, defence = (seat.throw for seat in challenge.seats)
    if challenge.is_open or attack is None or defence is None:
        return None
    return Exchange(Terms.of(challenge).rating, attack, defence)


def damage_of(challenge: Prompt) -> int:
    """What a win deals, before any doubling. 0 if nobody said."""
    return challenge.seats[0].damage or Terms.of(challenge).damage or 0


def dealt(challenge: Prompt) -> int:
    """The damage of a challenge that has been revealed."""
    exchange = exchange_of(challenge)
    return exchange.damage(damage_of(challenge)) if exchange else 0


def struck_id(challenge: Prompt) -> int | None:
    """The counter or sheet that its damage is for."""
    defender = challenge.seats[1]
    return defender.counter_id or defender.character_id


def verdict(exchange: Exchange) -> str:
    """As the log's file gives it, in English."""
    winner = "Attacker wins" if exchange.attacker_wins else "Defender wins"
    return f"{winner}: Critical success" if exchange.critical else winner
