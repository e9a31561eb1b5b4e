"""A fight's round as it stands. Each round's terms hold all that the next one needs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from bot.game import prompts, records
from bot.game.counters import counter as counters
from bot.game.counters.counter import Counter
from bot.game.digits import exchanges
from bot.game.prompts import Prompt, Seat
from bot.game.turn import Turn

Acts = Literal["both", "party", "enemies"]


@dataclass(frozen=True)
class FightTerms:
    rating: int
    enemy_rating: int | None = None
    acts: Acts = "both"
    round: int = 1
    counter_ids: Sequence[int] = ()  # the enemies, fallen ones too, since they may rise
    groups: Sequence[str] = ()  # whose new members will join
    unpicked: Sequence[int] = ()  # members of those groups that stay out of it
    strikes: Sequence[Sequence[int]] = ()  # each enemy's id, and the seat that it goes for
    dealt_to: int = 0  # the seat after which the next round's deal begins

    @classmethod
    def of(cls, call: Prompt) -> Self:
        return cls(**call.terms)

    @property
    def aims(self) -> dict[int, int]:
        return {each[0]: each[1] for each in self.strikes}

    def to_hit(self, enemy: Counter) -> int:
        """The rating of an attack on an enemy."""
        return enemy.rating or self.rating

    def to_be_hit(self, enemy: Counter) -> int:
        """The rating of an enemy's strike."""
        return enemy.attack_rating or self.enemy_rating or self.rating


@dataclass(frozen=True)
class FightRound(exchanges.Standing):
    enemies: Sequence[Counter] = ()  # its `targets`, and the fallen

    @property
    def terms(self) -> FightTerms:
        return FightTerms.of(self.call)

    def going_for(self, seat: Seat) -> list[Counter]:
        aims = self.terms.aims
        return [each for each in self.targets if aims.get(each.id) == seat.position]

    def attack_of(self, seat: Seat) -> Prompt | None:
        return next((it for it in self.exchanges_of(seat) if not is_strike(it)), None)

    def strikes_on(self, seat: Seat) -> list[Prompt]:
        return list(filter(is_strike, self.exchanges_of(seat)))


def is_strike(exchange: Prompt) -> bool:
    return exchange.seats[0].player_id is None


async def glance(turn: Turn, call: Prompt) -> FightRound:
    """A round with its enemies as they now are, but without its exchanges."""
    enemies = await counters.by_ids(turn, FightTerms.of(call).counter_ids)
    return FightRound(call, (), [each for each in enemies if each.stands], enemies=enemies)


async def read(turn: Turn, call_id: int | None) -> FightRound | None:
    call = await prompts.by_id(turn, call_id)
    if call is None:
        return None
    return replace(await glance(turn, call), exchanges=await exchanges.of_round(turn, call))


async def summary(turn: Turn, call_id: int | None, ending: int | None) -> FightRound | None:
    """A round with its enemies and totals as it left them."""
    call = await prompts.by_id(turn, call_id)
    if call is None:
        return None
    totals = records.read(call, ending, {seat.character_id: seat.name for seat in call.seats})
    enemies = [each for each in totals.counters if each.id in FightTerms.of(call).counter_ids]
    standing = [each for each in enemies if each.stands]
    return FightRound(call, await exchanges.of_round(turn, call), standing, totals, enemies)
