"""A fight's round as it stands. Each round's terms hold all that the next one needs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, Self

from bot.game import prompts, records
from bot.game.characters import roster
from bot.game.counters import counter as counters
from bot.game.counters.counter import Counter
from bot.game.digits import exchanges
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat
from bot.game.turn import Turn

Acts = Literal["both", "party", "enemies"]
Outcome = Literal["won", "lost"]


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
    outcome: Outcome | None = None  # once the round is over, if one side is down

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


async def judge(turn: Turn, call: Prompt) -> Prompt:
    """Note on a round whether either side is down as things now stand, whatever felled it."""
    terms, outcome = FightTerms.of(call), await _outcome(turn, call)
    if outcome == terms.outcome:
        return call
    turn.touched(call.id, kind=Kind.FIGHT_SUMMARY)
    return await prompts.change(turn, call, terms=asdict(replace(terms, outcome=outcome)))


async def _outcome(turn: Turn, call: Prompt) -> Outcome | None:
    if not (await glance(turn, call)).targets:
        return "won"
    seated = await roster.by_ids(turn, [seat.character_id for seat in call.seats])
    if not all((it := seated.get(seat.character_id)) and it.is_down for seat in call.seats):
        return None
    # Someone who sat the round out may have been healed since.
    were_down = [each.player_id for each in call.sitting_out if each.why == "down"]
    sheets = await roster.cast(turn, call, were_down)
    return "lost" if all(each.is_down for each in sheets.values()) else None


async def unfollowed(turn: Turn, channel_id: int) -> list[Prompt]:
    """The last round of a place's fight, open or over, if it has one."""
    where = """channel_id = ? AND kind = 'fight_call'
               AND +sequel_id IS NULL AND +status IN ('open', 'done')"""
    return [it for it in await prompts.select(turn, where, channel_id) if not it.game_ended]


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
