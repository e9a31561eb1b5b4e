"""One round of a fight: whom it waits for, and the enemies' strikes that end it."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, Self

from bot.characters import roster
from bot.core import outbox
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import FORGOTTEN, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import call_throws
from bot.digits.exchanges import Terms, struck_id
from bot.games import games
from bot.rounds import driver, opening, rounds, stalls
from bot.rounds import totals as rounds_totals
from bot.rounds.model import Participant, Round, State
from bot.rules import digits

Acts = Literal["both", "party", "enemies"]
Outcome = Literal["won", "lost"]

_OUT_OF_REACH = (State.EXCUSED, State.SKIPPED, State.NO_FOE)


@dataclass(frozen=True)
class FightTerms:
    rating: int
    enemy_rating: int | None = None
    acts: Acts = "both"
    round: int = 1
    counter_ids: Sequence[int] = ()  # the enemies, fallen ones too, since they may rise
    groups: Sequence[str] = ()  # whose new members will join
    unpicked: Sequence[int] = ()  # members of those groups that stay out of it
    strikes: Sequence[Sequence[int]] = ()  # each enemy's id, and the participant that it goes for
    dealt_to: int = 0  # the participant after which the next round's deal begins
    outcome: Outcome | None = None  # once the round is over, if one side is down

    @classmethod
    def of(cls, call: Round) -> Self:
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
class FightRound(call_throws.RoundState):
    enemies: Sequence[Counter] = ()  # its `targets`, and the fallen

    @property
    def terms(self) -> FightTerms:
        return FightTerms.of(self.call)

    def going_for(self, participant: Participant) -> list[Counter]:
        aims = self.terms.aims
        return [each for each in self.targets if aims.get(each.id) == participant.position]

    def attack_of(self, participant: Participant) -> Round | None:
        return next((it for it in self.exchanges_of(participant) if not is_strike(it)), None)

    def strikes_on(self, participant: Participant) -> list[Round]:
        return list(filter(is_strike, self.exchanges_of(participant)))


def is_strike(exchange: Round) -> bool:
    return exchange.participants[0].player_id is None


async def load_enemies(tx: Transaction, call: Round) -> FightRound:
    """A round with its enemies as they now are, but without its exchanges."""
    enemies = await counters.by_ids(tx, FightTerms.of(call).counter_ids)
    return FightRound(call, (), [each for each in enemies if each.stands], enemies=enemies)


async def judge(tx: Transaction, call: Round) -> Round:
    """Note on a round whether either side is down as things now stand, whatever felled it."""
    terms, outcome = FightTerms.of(call), await _outcome(tx, call)
    if outcome == terms.outcome:
        return call
    tx.mark_stale(call.id, kind=MessageKind.FIGHT_SUMMARY)
    return await rounds.change(tx, call, terms=asdict(replace(terms, outcome=outcome)))


async def _outcome(tx: Transaction, call: Round) -> Outcome | None:
    if not (await load_enemies(tx, call)).targets:
        return "won"
    seated = await roster.by_ids(tx, [each.character_id for each in call.participants])
    if not all((it := seated.get(each.character_id)) and it.is_down for each in call.participants):
        return None
    # Someone who sat the round out may have been healed since.
    were_down = [each.player_id for each in call.sitting_out if each.why == "down"]
    sheets = await roster.cast(tx, call, were_down)
    return "lost" if all(each.is_down for each in sheets.values()) else None


async def unfollowed(tx: Transaction, channel_id: int) -> list[Round]:
    """The last round of a place's fight, open or over, if it has one."""
    where = """channel_id = ? AND kind = 'fight_call'
               AND +next_id IS NULL AND +status IN ('open', 'done')"""
    return [it for it in await rounds.select(tx, where, channel_id) if not it.game_ended]


async def read(tx: Transaction, call_id: int | None) -> FightRound | None:
    call = await rounds.by_id(tx, call_id)
    if call is None:
        return None
    return replace(await load_enemies(tx, call), exchanges=await call_throws.of_round(tx, call))


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> FightRound | None:
    """A round with its enemies and totals as it left them."""
    call = await rounds.by_id(tx, call_id)
    if call is None:
        return None
    totals = rounds_totals.read_record(
        call, ending, {each.character_id: each.name for each in call.participants}
    )
    enemies = [each for each in totals.counters if each.id in FightTerms.of(call).counter_ids]
    standing = [each for each in enemies if each.stands]
    return FightRound(call, await call_throws.of_round(tx, call), standing, totals, enemies)


async def fill(tx: Transaction, call: Round, participants: Sequence[Participant]) -> None:
    """Note who is in, and who has nothing left to throw. When all are in, the enemies strike."""
    now = await load_enemies(tx, await driver.answer(tx, call, participants))
    turned = await _turned(tx, now)
    call = await driver.answer(tx, now.call, turned)
    if asked_again := opening.to_alert(tx, call, [each for each in turned if each.may_answer]):
        outbox.reply(tx, MessageKind.REMINDER, call, None, pings=asked_again)
    if call.awaited:
        await stalls.wait_on(tx, call)
    else:
        await _strike(tx, replace(now, call=call))
        call = await judge(tx, call)
        await driver.sum_up(tx, call, MessageKind.FIGHT_SUMMARY, counter_ids=now.terms.counter_ids)


async def _turned(tx: Transaction, now: FightRound) -> list[Participant]:
    """The participants whose state no longer fits what is left for them to do."""
    turned = []
    for participant in now.call.participants:
        if _is_needed_again(now, participant) and await _is_there(tx, now.call, participant):
            turned.append(replace(participant, state=State.AWAITED))
        elif participant.state is State.AWAITED and (state := _when_done(now, participant)):
            turned.append(replace(participant, state=state))
    return turned


def _is_needed_again(now: FightRound, participant: Participant) -> bool:
    """Whether someone who was let off without a throw now has a target or an attacker."""
    if participant.state is State.SPARED:
        return bool(now.going_for(participant))
    return participant.state is State.NO_FOE and bool(now.targets)


def _when_done(now: FightRound, participant: Participant) -> State | None:
    """What becomes of an awaited participant, or None while its player has a throw to make."""
    if not participant.has_attacked:
        return None if now.targets else State.NO_FOE
    if now.going_for(participant):
        return None
    return State.SPARED if now.terms.acts == "enemies" else State.ANSWERED


async def _is_there(tx: Transaction, call: Round, participant: Participant) -> bool:
    return participant.player_id not in (FORGOTTEN, *(await games.by_id(tx, call.game_id)).gone)


async def _strike(tx: Transaction, now: FightRound) -> None:
    """Each standing enemy strikes once, also in a round that a void has opened again."""
    call, terms = now.call, now.terms
    earlier = await call_throws.of_round(tx, call) if call.endings else []
    have_struck = {each.participants[0].counter_id for each in earlier if is_strike(each)}
    defenders: dict[int, Participant] = {}
    for enemy in now.targets:
        at = terms.aims.get(enemy.id)
        if at is None or enemy.id in have_struck or not await _may_be_struck(tx, call, at):
            continue
        if at not in defenders:
            defenders[at] = _defender(tx, call.participants[at])
        player, foe = call_throws.sides(
            tx, call_throws.facing(defenders[at], enemy), defenders[at].throw
        )
        own_terms = Terms(terms.to_be_hit(enemy), None, seat=at)
        await call_throws.play_out(tx, call, own_terms, replace(foe, damage=enemy.damage), player)


async def _may_be_struck(tx: Transaction, call: Round, position: int) -> bool:
    participant = call.participants[position]
    return participant.state not in _OUT_OF_REACH and await _is_there(tx, call, participant)


def _defender(tx: Transaction, participant: Participant) -> Participant:
    """The participant with its one defence throw, which the bot makes if its player has not."""
    if participant.throw:
        return participant
    return replace(participant, throw=tx.roll(digits.RING), state=State.ABSENT)


async def aim_enemy(tx: Transaction, call: Round, enemy_id: int, position: int) -> None:
    """Have an enemy go for another participant."""
    call.require_open()
    now = await load_enemies(tx, call)
    if now.terms.acts == "party" or not await _may_be_struck(tx, call, position):
        raise UserError("No enemy can strike that player in #{number}.", number=call.number)
    if not any(each.id == enemy_id for each in now.targets):
        raise UserError("That enemy is down or removed. Open Details again for those that stand.")
    aims = now.terms.aims
    for participant in call.awaited:
        if participant.position in (position, aims.get(enemy_id)):
            tx.mark_stale(call.id, dm=participant.player_id)
    strikes = [list(each) for each in (aims | {enemy_id: position}).items()]
    call = await rounds.change(tx, call, terms=asdict(replace(now.terms, strikes=strikes)))
    await fill(tx, call, [])


async def reopen(tx: Transaction, call: Round) -> None:
    """Open a round again if it ended for want of a target, and one has now risen."""
    if call.may_reopen and await _turned(tx, await load_enemies(tx, call)):
        await opening.reopen(tx, call)


async def rejudge(tx: Transaction, channel_id: int) -> None:
    """Let a place's fight go on, if a void has raised the side that was down."""
    for last in await unfollowed(tx, channel_id):
        if not last.is_open:
            await judge(tx, last)


async def unsay_outcome(tx: Transaction, call: Round, voided: Round) -> None:
    """For a round that is history: a side is not down once a void has raised one of it there."""
    terms, side_down = FightTerms.of(call), "won" if voided.participants[1].counter_id else "lost"
    figures = call.record.get(str(struck_id(voided)), {})
    if terms.outcome == side_down and figures.get("points"):
        await rounds.change(tx, call, terms=asdict(replace(terms, outcome=None)))


async def review(tx: Transaction, game_id: int, counter_ids: Collection[int]) -> None:
    """Bring up to date the open rounds whose enemies have changed."""
    where = "game_id = ? AND status = 'open' AND +kind = 'fight_call'"
    for call in await rounds.select(tx, where, game_id):
        terms = FightTerms.of(call)
        if any(each in counter_ids for each in terms.counter_ids):
            faced = [terms.aims.get(each) for each in counter_ids]
            for participant in call.awaited:
                if not participant.has_attacked or participant.position in faced:
                    tx.mark_stale(call.id, dm=participant.player_id)
            await fill(tx, call, [])
