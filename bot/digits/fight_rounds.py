"""One round of a fight: the party's attacks, whom it waits for, and the strikes that end it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from bot.characters import roster
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import exchanges, fights, throwing
from bot.digits.calls import RoundState
from bot.digits.exchanges import Exchange
from bot.digits.fights import FightOptions
from bot.rounds import again, driver, rounds, totals
from bot.rounds.model import Participant, Round, RoundRules, State
from bot.rounds.totals import Movements
from bot.rules import digits

_OUT_OF_REACH = (State.EXCUSED, State.SKIPPED, State.NO_FOE, State.DOWN)


@dataclass(frozen=True)
class FightRound(RoundState):
    enemies: Sequence[Counter] = ()  # its `targets`, and the fallen
    can_go_on: bool = False

    @property
    def options(self) -> FightOptions:
        return FightOptions.of(self.call)

    def going_for(self, fighter: Participant) -> list[Counter]:
        aims = self.options.aims
        return [each for each in self.targets if aims.get(each.id) == fighter.position]

    def attack_of(self, fighter: Participant) -> Exchange | None:
        return next((it for it in reversed(self.exchanges_of(fighter)) if not it.is_defence), None)

    def strikes_on(self, fighter: Participant) -> list[Exchange]:
        return [each for each in self.exchanges_of(fighter) if each.is_defence]

    @property
    def outcome(self) -> Literal["won", "lost"] | None:
        """Whether this round, which is over, left either side down."""
        assert self.totals
        if not self.targets:
            return "won"
        sheets = self.totals.sheets
        all_have_sheets = all(each.character_id in sheets for each in self.call.participants)
        return "lost" if all_have_sheets and all(it.is_down for it in sheets.values()) else None


class FightRules(RoundRules):
    card, pad = MessageKind.FIGHT_CALL, MessageKind.FIGHT_PAD
    summary = MessageKind.FIGHT_SUMMARY
    options = FightOptions
    command = "/digits fight"
    outlasts_answers = True
    sets_quiet = False  # its box always starts ticked, so it says nothing of a GM's liking

    async def resolve(self, tx: Transaction, round_: Round) -> None:
        """Make the missing attacks, at whom each had picked or else at the first enemy."""
        done = []
        for each in round_.awaited:
            fighter = await throwing.with_character(tx, round_, each)
            if not (fighter.has_attacked or fighter.is_down):
                if not (among := (await load_enemies(tx, round_)).targets):
                    continue
                target = throwing.aimed_at(fighter, among) or among[0]
                await attack(tx, round_, throwing.unanswered(fighter), target)
                fighter = replace(fighter, has_attacked=True, held=None)
            done.append(fighter if fighter.is_down else throwing.unanswered(fighter))
        await driver.advance(tx, round_, done)

    async def finish(self, tx: Transaction, round_: Round) -> None:
        await _strike(tx, await load_enemies(tx, round_))
        were_down = [each.player_id for each in round_.sitting_out if each.why == "down"]
        resting = await roster.cast(tx, round_, were_down) if were_down else {}
        await driver.sum_up(tx, round_, others=[each.id for each in resting.values()])
        await fights.review(tx, await rounds.current(tx, round_))

    async def changed_participants(self, tx: Transaction, round_: Round) -> list[Participant]:
        now, changed = await load_enemies(tx, round_), []
        for each in round_.participants:
            state = _due_state(now, each)
            if state is not each.state and (
                each.may_answer or await driver.is_still_in_game(tx, round_, each)
            ):
                changed.append(replace(each, state=state))
        return changed

    def at_stake(self, round_: Round) -> Sequence[Participant]:
        """The enemies strike last, so those who have answered are at stake too."""
        return [
            it
            for it in round_.participants
            if it.state in (State.AWAITED, State.ANSWERED, State.DOWN)
        ]

    def shows_totals(self, round_: Round) -> bool:
        return True

    def stale_pads(self, round_: Round, changed_ids: Sequence[int]) -> Sequence[Participant]:
        options = FightOptions.of(round_)
        enemy_ids = [each for each in changed_ids if each in options.counter_ids]
        faced = [options.aims.get(each) for each in enemy_ids]
        return [
            each
            for each in round_.awaited
            if (enemy_ids and not each.has_attacked)
            or each.position in faced
            or each.character_id in changed_ids
        ]

    async def after_cancel(self, tx: Transaction, round_: Round) -> None:
        """A fight can go on or end only from a summary, so it goes back to the last one."""
        if last := await again.unlink(tx, round_, despite_results=True):
            await fights.set_latest(tx, last)
            await fights.review(tx, last)
        else:
            await fights.delete(tx, round_.channel_id)


RULES = FightRules()


def _due_state(now: FightRound, fighter: Participant) -> State:
    """The state that fits what is left for someone to do."""
    is_open = now.call.is_open
    if fighter.state not in (State.AWAITED, State.SPARED, State.NO_FOE, *[State.DOWN] * is_open):
        return fighter.state
    if fighter.is_down:
        return State.DOWN if is_open else fighter.state
    if not fighter.has_attacked:
        return State.AWAITED if now.targets else State.NO_FOE
    if now.going_for(fighter):
        return State.ANSWERED if fighter.throw else State.AWAITED
    return State.SPARED if now.options.acts == "enemies" else State.ANSWERED


async def attack(tx: Transaction, call: Round, fighter: Participant, target: Counter) -> None:
    rating = FightOptions.of(call).to_hit(target)
    await throwing.against_bot(
        tx, call, throwing.facing(fighter, target), rating=rating, damage=fighter.own_damage
    )


async def _strike(tx: Transaction, now: FightRound) -> None:
    """Each standing enemy strikes once, also in a round that a void has opened again."""
    call, aims = now.call, now.options.aims
    earlier = await exchanges.of_call(tx, call.id) if call.endings else []
    have_struck = {each.attacker.counter_id for each in earlier}
    defenders: dict[int, Participant] = {}
    for enemy in now.targets:
        at = aims.get(enemy.id)
        if at is None or enemy.id in have_struck or not await _may_be_struck(tx, call, at):
            continue
        if at not in defenders:
            defenders[at] = _defending(tx, call.participants[at])
        rating, defender = now.options.to_be_hit(enemy), throwing.facing(defenders[at], enemy)
        await throwing.against_bot(
            tx, call, defender, defends=True, rating=rating, damage=enemy.damage or 0
        )


async def _may_be_struck(tx: Transaction, call: Round, position: int) -> bool:
    fighter = call.participants[position]
    is_there = await driver.is_still_in_game(tx, call, fighter)
    return is_there and fighter.state not in _OUT_OF_REACH and not fighter.is_down


def _defending(tx: Transaction, fighter: Participant) -> Participant:
    """One throw meets every strike. The bot makes it if the player has not."""
    if throw := fighter.throw or fighter.held:
        return replace(fighter, throw=throw)
    return replace(fighter, throw=tx.roll(digits.RING), state=State.ABSENT)


async def aimable(tx: Transaction, call: Round, fighter: Participant) -> list[Counter]:
    """The enemies that a GM could aim at a fighter. There are none unless it is an open fight."""
    if (
        not (isinstance(call.options, FightOptions) and call.is_open)
        or call.options.acts == "party"
    ):
        return []
    now = await load_enemies(tx, call)
    return [each for each in now.targets if each not in now.going_for(fighter)]


async def aim_enemy(tx: Transaction, call: Round, enemy_id: int, position: int) -> None:
    """Have an enemy go for another fighter."""
    call.require_open()
    now = await load_enemies(tx, call)
    if now.options.acts == "party" or not await _may_be_struck(tx, call, position):
        raise UserError("No enemy can strike that player in #{number}.", number=call.number)
    if not any(each.id == enemy_id for each in now.targets):
        raise UserError("That enemy is down or removed. Open Details again for those that stand.")
    aims = now.options.aims
    for each in call.awaited:
        if each.position in (position, aims.get(enemy_id)):
            tx.mark_stale(call.id, dm=each.player_id)
    strikes = [list(each) for each in (aims | {enemy_id: position}).items()]
    await driver.advance(
        tx, await rounds.change(tx, call, options=replace(now.options, strikes=strikes))
    )


async def load_enemies(tx: Transaction, call: Round) -> FightRound:
    """A round with its enemies as they now are, but without its exchanges."""
    enemies = await counters.by_ids(tx, call.options.counter_ids)
    return FightRound(call, targets=[each for each in enemies if each.stands], enemies=enemies)


async def read(tx: Transaction, call_id: int | None) -> FightRound | None:
    if (call := await rounds.by_id(tx, call_id)) is None:
        return None
    made = await exchanges.of_call(tx, call.id)
    moved = await totals.movements(tx, call) if any(it.change for it in made) else Movements()
    return replace(await load_enemies(tx, call), exchanges=made, moved=moved)


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> FightRound | None:
    """A round with its enemies and totals as it left them."""
    if (call := await rounds.by_id(tx, call_id)) is None:
        return None
    left = await totals.read(tx, call, ending)
    enemies = [each for each in left.counters if each.id in call.options.counter_ids]
    standing = [each for each in enemies if each.stands]
    can_go_on = call.is_latest and await fights.can_go_on(tx, call)
    return FightRound(
        call, await exchanges.of_call(tx, call.id), standing, left.moved, left, enemies, can_go_on
    )
