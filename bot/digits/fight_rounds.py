"""One round of a fight: the party's attacks, whom it waits for, and the strikes that end it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from bot.characters import roster
from bot.characters.sheet import Character
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import exchanges, fights, throwing
from bot.digits.calls import RoundState
from bot.digits.exchanges import Exchange
from bot.digits.fights import MAX_FIGHTERS, FightOptions
from bot.rounds import again, driver, rounds, totals
from bot.rounds.model import Participant, Round, RoundRules, State
from bot.rounds.totals import Movements
from bot.rules import digits

_DONE = (State.ANSWERED, State.ABSENT)
_LET_OFF = (State.EXCUSED, State.SKIPPED)
_OUT_OF_REACH = (*_LET_OFF, State.NO_FOE, State.DOWN)
_AT_STAKE = (State.AWAITED, State.ANSWERED, State.DOWN)


@dataclass(frozen=True)
class FightRound(RoundState):
    enemies: Sequence[Counter] = ()  # its `targets`, and the fallen
    sheets: Mapping[int | None, Character] = field(default_factory=dict)  # by id
    can_go_on: bool = False

    @property
    def options(self) -> FightOptions:
        return FightOptions.of(self.call)

    @property
    def companions(self) -> list[Participant]:
        return [each for each in self.call.participants if each.companion]

    @property
    def strikers(self) -> Sequence[Counter]:
        return () if self.options.acts == "party" else self.targets

    def going_for(self, fighter: Participant) -> list[Counter]:
        aims = self.options.aims
        return [each for each in self.strikers if aims.get(each.id) == fighter.position]

    def target_of(self, fighter: Participant) -> Counter | None:
        """The enemy that they picked or last attacked, else one going for them. None if unclear."""
        return throwing.aimed_at(fighter, self.targets) or next(iter(self.going_for(fighter)), None)

    def companions_of(self, fighter: Participant) -> list[Participant]:
        return [each for each in self.companions if each.player_id == fighter.player_id]

    def attack_of(self, fighter: Participant) -> Exchange | None:
        return next((it for it in reversed(self.exchanges_of(fighter)) if not it.is_defence), None)

    def strikes_on(self, fighter: Participant) -> list[Exchange]:
        return [each for each in self.exchanges_of(fighter) if each.is_defence]

    @property
    def outcome(self) -> Literal["won", "lost"] | None:
        """Whether this round, which is over, left either side down. No companion fights alone."""
        if self.enemies and not self.targets:
            return "won"
        party = {*self.sheets, *(each.character_id for each in self.call.participants)}
        party -= {each.character_id for each in self.companions}
        down = {each.id for each in self.sheets.values() if each.is_down}
        return "lost" if party <= down else None


class FightRules(RoundRules):
    card, pad = MessageKind.FIGHT_CALL, MessageKind.FIGHT_PAD
    summary = MessageKind.FIGHT_SUMMARY
    options = FightOptions
    command = "/digits fight"
    outlasts_answers = True
    sets_quiet = False  # its box always starts ticked, so it says nothing of a GM's liking

    async def resolve(self, tx: Transaction, round_: Round) -> None:
        """Make the missing attacks, at each player's target or else at the first enemy."""
        for each in round_.awaited:
            fighter = await throwing.with_character(tx, round_, each)
            if not (fighter.has_attacked or fighter.is_down):
                now = await load_enemies(tx, round_)
                if not now.targets:
                    continue
                fighter = throwing.facing(fighter, now.target_of(fighter) or now.targets[0])
                await attack(tx, now, throwing.unanswered(fighter))
                fighter = replace(fighter, has_attacked=True, held=None)
            if not (fighter.is_down or fighter.throw):
                fighter = throwing.unanswered(fighter)
            await rounds.save_participants(tx, round_, [fighter])
            tx.mark_stale(round_.id, dm=fighter.player_id)
        await driver.advance(tx, await rounds.current(tx, round_))

    async def finish(self, tx: Transaction, round_: Round) -> None:
        late = [each for each in round_.participants if each.companion and not each.has_attacked]
        await _attack_with(tx, round_, late)
        strikes = await _strike(tx, await load_enemies(tx, round_))
        for side in (*late, *(each.defender for each in strikes)):
            tx.mark_stale(round_.id, dm=side.player_id, kind=self.pad)
        felling = [each for each in strikes if each.change and not each.change["after"]]
        felled = [round_.participants[each.position or 0] for each in felling]
        were_down = [each.player_id for each in round_.sitting_out if each.why == "down"]
        resting = await roster.playing_in_game(tx, round_, were_down) if were_down else {}
        pings = [each.player_id or 0 for each in felled if not each.companion]
        await driver.sum_up(tx, round_, others=[each.id for each in resting.values()], pings=pings)
        await fights.review(tx, await rounds.current(tx, round_))

    async def admit(
        self, tx: Transaction, round_: Round, newcomers: Sequence[Participant]
    ) -> list[Participant]:
        """An excused player's places are kept for them, and a dismissed companion's is not."""
        options = FightOptions.of(round_)
        for each in newcomers:
            if each.is_down:
                raise throwing.IsDown(each.name)
        kept = [each for each in round_.participants if each.character_id not in options.dismissed]
        if (room := MAX_FIGHTERS - len(kept) - len(newcomers)) < 0:
            raise UserError(
                "A round has at most {most} fighters. Excuse a companion in Details first.",
                most=MAX_FIGHTERS,
            )
        pets, left_out = await fights.companions_of(tx, round_.game_id, options, newcomers, room)
        still_out = {*options.left_out, *left_out} - {each.character_id for each in pets}
        await _change_options(tx, round_, left_out=sorted(still_out))
        admitted = [
            replace(each, position=at, has_attacked=options.acts == "enemies")
            for at, each in enumerate([*newcomers, *pets], len(round_.participants))
        ]
        # Excused companions come back too. `_due_state` excuses any whose player is still out.
        for each in (it for it in kept if it.companion and it.state is State.EXCUSED):
            if await _may_return(tx, round_, each):
                admitted.append(replace(each, state=State.ANSWERED))
        return admitted

    def after_void(self, participant: Participant, *, was_defence: bool) -> Participant | None:
        """The attack is given back, and a defence that is still secret stands."""
        if was_defence:
            return None
        state = State.ANSWERED if participant.companion else State.AWAITED
        return replace(participant, state=state, action="attack", has_attacked=False)

    def rating_setting(
        self, round_: Round, foe: Counter | None, *, is_strike: bool
    ) -> tuple[Counter | None, str]:
        own = "attack_rating" if is_strike else "rating"
        if foe and getattr(foe, own):
            return foe, own
        is_apart = is_strike and FightOptions.of(round_).enemy_rating
        return None, "enemy_rating" if is_apart else "rating"

    async def changed_participants(self, tx: Transaction, round_: Round) -> list[Participant]:
        now, changed = await load_enemies(tx, round_), []
        for each in round_.participants:
            # Going excuses a fighter only from an open round, so one that reopens must catch up.
            if round_.endings and each.state in _DONE and not await _may_return(tx, round_, each):
                changed.append(replace(each, state=State.EXCUSED))
                continue
            state = _due_state(now, each)
            if state is not each.state and (each.may_answer or await _may_return(tx, round_, each)):
                changed.append(replace(each, state=state))
        return changed

    def at_stake(self, round_: Round) -> Sequence[Participant]:
        """The enemies strike last, so those who have answered are at stake too."""
        return [each for each in round_.participants if each.state in _AT_STAKE]

    def shows_totals(self, round_: Round) -> bool:
        return True

    def stale_pads(self, round_: Round, changed_ids: Sequence[int]) -> Sequence[Participant]:
        """To save requests, only those whose own sheet, target or attacker is among them."""
        options, stale = FightOptions.of(round_), []
        for each in round_.awaited:
            foes = [id_ for id_, at in options.aims.items() if at == each.position]
            targets = [each.foe_id] if each.foe_id else foes or options.counter_ids
            shown = (each.character_id, *foes, *(() if each.has_attacked else targets))
            if any(id_ in changed_ids for id_ in shown):
                stale.append(each)
        return stale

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
    if fighter.companion and fighter.state is State.ANSWERED:
        player = now.call.participant_of(fighter.player_id or 0)
        return player.state if player and player.state in _LET_OFF else fighter.state
    if fighter.state not in (State.AWAITED, State.SPARED, State.NO_FOE, *[State.DOWN] * is_open):
        return fighter.state
    if fighter.is_down:
        return State.DOWN if is_open else fighter.state
    if not fighter.has_attacked:
        return State.AWAITED if now.targets else State.NO_FOE
    if now.going_for(fighter):
        return State.ANSWERED if fighter.throw else State.AWAITED
    return State.SPARED if now.options.acts == "enemies" else State.ANSWERED


async def _may_return(tx: Transaction, call: Round, fighter: Participant) -> bool:
    """Not if they were dismissed, their player has left, or their sheet is now someone else's."""
    if fighter.companion and fighter.character_id in FightOptions.of(call).dismissed:
        return False
    sheet = await roster.by_id(tx, fighter.character_id)
    is_theirs = sheet.player_id == fighter.player_id if sheet else not fighter.companion
    return is_theirs and await driver.is_still_in_game(tx, call, fighter)


async def _change_options(tx: Transaction, call: Round, **changes: Any) -> Round:
    return await rounds.change(tx, call, options=replace(call.options, **changes))


async def attack(tx: Transaction, now: FightRound, fighter: Participant) -> None:
    """Make a player's attack and their companions', or their check if they try something else."""
    call, options = now.call, now.options
    if fighter.action == "other":
        alone = replace(fighter, foe_id=None, foe="", hidden=False)
        await throwing.against_bot(tx, call, alone, rating=options.rating, damage=0, is_check=True)
        return
    target = next(each for each in now.targets if each.id == fighter.foe_id)
    rating = options.to_hit(target)
    await throwing.against_bot(tx, call, fighter, rating=rating, damage=fighter.own_damage)
    pets = [] if fighter.companion else now.companions_of(fighter)
    await _attack_with(tx, call, [throwing.facing(each, target) for each in pets])


async def _attack_with(tx: Transaction, call: Round, companions: Sequence[Participant]) -> None:
    """Each that has yet to attack goes for its target, its attacker or else the first enemy."""
    for each in companions:
        if not each.has_attacked and _is_in_reach(each):
            now = await load_enemies(tx, call)
            if target := now.target_of(each) or next(iter(now.targets), None):
                await attack(tx, now, throwing.answering(throwing.facing(each, target), None))
                done = replace(each, foe_id=None, has_attacked=True)
                await rounds.save_participants(tx, call, [done])


async def dismiss(tx: Transaction, call: Round, companion: Participant) -> None:
    """Take a companion out of the fight for good."""
    if not call.is_latest:
        raise UserError(
            "#{number} has moved on. Use Details on the latest round.", number=call.number
        )
    dismissed = [*FightOptions.of(call).dismissed, companion.character_id]
    call = await _change_options(tx, call, dismissed=dismissed)
    if call.is_open:
        await driver.advance(tx, call, [replace(companion, state=State.EXCUSED)])


async def _strike(tx: Transaction, now: FightRound) -> list[Exchange]:
    """Each standing enemy strikes once, also in a round that a void has opened again."""
    call, aims = now.call, now.options.aims
    earlier = await exchanges.of_call(tx, call.id) if call.endings else []
    have_struck = {each.attacker.counter_id for each in earlier}
    defenders: dict[int, Participant] = {}
    made = []
    for enemy in now.strikers:
        at = aims.get(enemy.id)
        if at is None or enemy.id in have_struck or not _is_in_reach(call.participants[at]):
            continue
        if at not in defenders:
            defenders[at] = _defending(tx, call.participants[at])
        defender = throwing.facing(defenders[at], enemy)
        terms = {"rating": now.options.to_be_hit(enemy), "damage": enemy.damage or 0}
        made.append(await throwing.against_bot(tx, call, defender, defends=True, **terms))
    return made


def _is_in_reach(fighter: Participant) -> bool:
    return fighter.state not in _OUT_OF_REACH and not fighter.is_down


def _defending(tx: Transaction, fighter: Participant) -> Participant:
    """One throw meets every strike. The bot makes it if the player has not."""
    if throw := fighter.throw or fighter.held:
        return replace(fighter, throw=throw)
    state = fighter.state if fighter.companion else State.ABSENT
    return replace(fighter, throw=tx.roll(digits.RING), state=state, at_random=fighter.companion)


async def aimable(tx: Transaction, call: Round, fighter: Participant) -> list[Counter]:
    """The enemies that a GM could aim at a fighter. There are none unless it is an open fight."""
    if call.rules is not RULES or not call.is_open or FightOptions.of(call).acts == "party":
        return []
    now = await load_enemies(tx, call)
    return [each for each in now.targets if each not in now.going_for(fighter)]


async def aim_enemy(tx: Transaction, call: Round, enemy_id: int, position: int) -> None:
    """Have an enemy go for another fighter."""
    call.require_open()
    now = await load_enemies(tx, call)
    if now.options.acts == "party" or not _is_in_reach(call.participants[position]):
        raise UserError("No enemy can strike that player in #{number}.", number=call.number)
    if not any(each.id == enemy_id for each in now.targets):
        raise UserError("That enemy is down or removed. Open Details again for those that stand.")
    aims = now.options.aims
    for each in call.awaited:
        if each.position in (position, aims.get(enemy_id)):
            tx.mark_stale(call.id, dm=each.player_id)
    strikes = [list(each) for each in (aims | {enemy_id: position}).items()]
    pinned = sorted({*now.options.pinned, enemy_id})
    await driver.advance(tx, await _change_options(tx, call, strikes=strikes, pinned=pinned))


async def load_enemies(tx: Transaction, call: Round) -> FightRound:
    """A round with its enemies as they now are, but without its exchanges."""
    enemies = await counters.by_ids(tx, call.options.counter_ids)
    return FightRound(call, targets=[each for each in enemies if each.stands], enemies=enemies)


async def read(tx: Transaction, call_id: int | None) -> FightRound | None:
    if (call := await rounds.by_id(tx, call_id)) is None:
        return None
    made = await exchanges.of_call(tx, call.id)
    moved = await totals.movements(tx, call) if any(it.entry for it in made) else Movements()
    ids = [*(each.character_id for each in call.participants), *FightOptions.of(call).left_out]
    sheets = await roster.by_ids(tx, ids)
    return replace(await load_enemies(tx, call), exchanges=made, moved=moved, sheets=sheets)


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> FightRound | None:
    """A round with its enemies and totals as it left them."""
    if (call := await rounds.by_id(tx, call_id)) is None:
        return None
    left = await totals.read(tx, call, ending)
    enemies = [each for each in left.counters if each.id in call.options.counter_ids]
    standing = [each for each in enemies if each.stands]
    can_go_on = call.is_latest and await fights.can_go_on(tx, call)
    made = await exchanges.of_call(tx, call.id)
    return FightRound(call, made, standing, left.moved, left, enemies, left.sheets, can_go_on)
