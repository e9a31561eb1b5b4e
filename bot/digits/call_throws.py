"""Throwing in a DIGITS call, and whom its players can still attack."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bot.core import outbox
from bot.core.errors import UserError
from bot.core.events import CountersChanged
from bot.core.messages import MessageKind
from bot.core.transaction import FORGOTTEN, Transaction, new_id
from bot.counters import counters
from bot.counters.counters import Counter
from bot.digits import exchanges, pads
from bot.digits.exchanges import CallTerms, Terms, dealt
from bot.games import games, servers
from bot.i18n import tr
from bot.rounds import driver, opening, rounds, stalls, totals
from bot.rounds.model import Participant, Round, State, Status
from bot.rounds.totals import Totals
from bot.rules import digits


async def standing_targets(tx: Transaction, call: Round) -> list[Counter]:
    """The counters that a call's players can attack now."""
    found = await counters.by_ids(tx, CallTerms.of(call).target_ids)
    return [each for each in found if each.stands]


def aimed_at(participant: Participant, among: Sequence[Counter]) -> Counter | None:
    """Whom a participant's throw would go against: its pick if that stands, or the only one who does."""
    if len(among) == 1:
        return among[0]
    return next((each for each in among if each.id == participant.counter_id), None)


async def fill(tx: Transaction, call: Round, participants: Sequence[Participant]) -> None:
    """Note who is in, and who has lost or regained a foe. When all are in, sum up."""
    call = await driver.answer(tx, call, participants)
    turned = await _turned(tx, call)
    call = await driver.answer(tx, call, turned)
    if asked_again := opening.to_alert(tx, call, [each for each in turned if each.may_answer]):
        outbox.reply(tx, MessageKind.REMINDER, call, None, pings=asked_again)
    if call.awaited:
        await stalls.wait_on(tx, call)
    else:
        foes = CallTerms.of(call).counter_ids
        await driver.sum_up(tx, call, MessageKind.DIGITS_SUMMARY, counter_ids=foes)


async def _turned(tx: Transaction, call: Round) -> list[Participant]:
    """The participants that are no longer awaited for want of a foe, and those that are so again."""
    terms = CallTerms.of(call)
    participants = [
        each for each in call.participants if each.state in (State.AWAITED, State.NO_FOE)
    ]
    if not (participants and terms.counter_ids):
        return []
    up = {each.id for each in await counters.by_ids(tx, terms.counter_ids) if each.stands}
    turned = []
    for participant in participants:
        if not participant.may_answer and await _has_gone(tx, call, participant):
            continue
        has_foe = participant.counter_id in up if terms.defend else bool(up)
        if has_foe != participant.may_answer:
            turned.append(replace(participant, state=State.AWAITED if has_foe else State.NO_FOE))
    return turned


async def _has_gone(tx: Transaction, call: Round, participant: Participant) -> bool:
    return participant.player_id in (FORGOTTEN, *(await games.by_id(tx, call.game_id)).gone)


async def reopen(tx: Transaction, call: Round) -> None:
    """Open a round again if it ended for want of a target, and one has now risen."""
    if call.may_reopen and any(each.may_answer for each in await _turned(tx, call)):
        await opening.reopen(tx, call)


async def review(tx: Transaction, game_id: int, counter_ids: Collection[int | None]) -> None:
    """Bring up to date the open calls on counters that have changed."""
    where = "game_id = ? AND status = 'open' AND +kind = 'digits_call'"
    for call in await rounds.select(tx, where, game_id):
        if any(each in counter_ids for each in CallTerms.of(call).counter_ids):
            for participant in call.awaited:  # their pads name the targets
                tx.mark_stale(call.id, dm=participant.player_id)
            await fill(tx, call, [])


@dataclass(frozen=True)
class RoundState:
    """A DIGITS call, its exchanges so far, and the targets that stand."""

    call: Round
    exchanges: Sequence[Round]
    targets: Sequence[Counter]
    totals: Totals | None = None  # for its summary

    def exchange_of(self, participant: Participant) -> Round | None:
        return next(iter(self.exchanges_of(participant)), None)

    def exchanges_of(self, participant: Participant) -> list[Round]:
        return [each for each in self.exchanges if each.terms["seat"] == participant.position]


class WhichTarget(UserError):
    """Asks whom a player attacks. `number` is what they tried to throw, or 0 for Random."""

    def __init__(
        self, call: Round, participant: Participant, among: Sequence[Counter], number: int | None
    ) -> None:
        super().__init__(
            "{name} is down. Whom do you attack in #{number}?"
            if participant.counter_id
            else "Whom do you attack in #{number}?",
            name=participant.foe,
            number=call.number,
        )
        self.call, self.among, self.number = call, among, number


async def load_state(tx: Transaction, call_id: int | None) -> RoundState | None:
    call = await rounds.by_id(tx, call_id)
    if call is None:
        return None
    return RoundState(call, await of_round(tx, call), await standing_targets(tx, call))


async def of_round(tx: Transaction, call: Round) -> list[Round]:
    return await rounds.select(tx, "call_id = ?", call.id)


async def summary(tx: Transaction, call_id: int | None, ending: int | None) -> RoundState | None:
    """A call's standing, with the totals that its round left."""
    found = await load_state(tx, call_id)
    known = {each.character_id: each.name for each in found.call.participants} if found else {}
    return found and replace(found, totals=totals.read_record(found.call, ending, known))


async def aim(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, target_id: int
) -> str:
    """Pick a target, and return its name. `guild_id` is None on the DM's pad."""
    call, participant = await own_participant(tx, player_id, guild_id, call_id)
    participant = picked(call, participant, await standing_targets(tx, call), target_id, None)
    await rounds.redraw(tx, await rounds.save_participants(tx, call, [participant]), dm=player_id)
    return participant.foe


async def throw(
    tx: Transaction,
    player_id: int,
    guild_id: int | None,
    call_id: int,
    number: int | None,
    target_id: int | None = None,
    character_id: int | None = None,
) -> Round:
    """Throw `number`, or at random, and return the exchange.

    `target_id` answers `WhichTarget`, and `character_id` answers `WhoThrows`.
    """
    call, participant = await own_participant(tx, player_id, guild_id, call_id)
    if among := await standing_targets(tx, call):
        participant = picked(call, participant, among, target_id, number or 0)
    participant = await pads.asked(tx, call, participant, number or 0, character_id)
    participant = replace(participant, state=State.ANSWERED, throw=None, at_random=not number)
    exchange = await _exchange(tx, call, participant, number)
    await _carry_on(tx, call, [participant], [exchange])
    return exchange


async def resolve(tx: Transaction, call: Round) -> None:
    """Stop waiting, and throw at random for the absent. One with no target attacks the first."""
    participants, exchanges = [], []
    for participant in call.awaited:
        if among := await standing_targets(tx, call):
            participant = facing(participant, aimed_at(participant, among) or among[0])
        elif CallTerms.of(call).target_ids:
            break
        state = State.ANSWERED if participant.throw else State.ABSENT  # see `throwing.hold`
        participants.append(
            replace(await pads.filled(tx, call, participant), state=state, throw=None)
        )
        exchanges.append(await _exchange(tx, call, participants[-1], participant.throw))
    await _carry_on(tx, call, participants, exchanges)


async def own_participant(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int
) -> tuple[Round, Participant]:
    call = await rounds.clicked(tx, call_id, guild_id)
    participant = call.participant_of(player_id)
    if participant is None:
        raise UserError(
            "You weren't called in #{number}. `/waiting` shows what needs you.", number=call.number
        )
    call.require_open()
    if participant.state is State.ANSWERED and participant.has_attacked:
        raise UserError("You have nothing more to throw in #{number}.", number=call.number)
    if participant.state is State.ANSWERED:
        raise UserError(
            "You've already thrown in #{number}, and a first throw is final.", number=call.number
        )
    if participant.state is State.SPARED:
        raise UserError(
            "You were not attacked in #{number}, so there is nothing to throw.", number=call.number
        )
    if participant.state is not State.AWAITED:
        raise UserError(
            "You were excused in #{number}, so there is nothing to throw.", number=call.number
        )
    await rounds.note_nickname(tx, call, participant)
    return call, participant


def picked(
    call: Round,
    participant: Participant,
    among: Sequence[Counter],
    target_id: int | None,
    number: int | None,
) -> Participant:
    """The participant facing its target. A pad's menu outlasts the targets, so each pick is checked."""
    if target_id is None:
        target = aimed_at(participant, among)
    else:
        target = next((each for each in among if each.id == target_id), None)
    if target:
        return facing(participant, target)
    if not among:
        raise UserError("#{number} has no targets to pick from. Tap a number.", number=call.number)
    if target_id is not None:
        participant = replace(participant, counter_id=target_id, foe=tr("That target"))
    raise WhichTarget(call, participant, among, number)


def facing(participant: Participant, target: Counter) -> Participant:
    return replace(participant, counter_id=target.id, hidden=target.hidden, foe=target.name)


async def _exchange(
    tx: Transaction, call: Round, participant: Participant, throw: int | None
) -> Round:
    """Throw for a participant and for the bot."""
    terms = CallTerms.of(call)
    player, foe = sides(tx, participant, throw)
    damage = participant.damage if terms.defend else participant.damage or participant.own_damage
    attacker, defender = (foe, player) if terms.defend else (player, foe)
    attacker = replace(attacker, damage=None if terms.is_check else damage)
    own_terms = Terms(
        terms.rating,
        terms.damage,
        seat=participant.position,
        is_check=terms.is_check,
        hidden=terms.hidden,
    )
    return await play_out(tx, call, own_terms, attacker, defender)


def sides(
    tx: Transaction, participant: Participant, throw: int | None
) -> tuple[Participant, Participant]:
    """A participant's player with their throw, or one at random, and then their foe with the bot's."""
    player = replace(
        participant, throw=throw or tx.roll(digits.RING), counter_id=None, hidden=False, foe=""
    )
    foe = Participant(
        position=0,
        player_id=None,
        name=participant.foe,
        counter_id=participant.counter_id,
        hidden=participant.hidden,
        state=State.ANSWERED,
        throw=tx.roll(digits.RING),
    )
    return player, foe


async def play_out(
    tx: Transaction, call: Round, terms: Terms, attacker: Participant, defender: Participant
) -> Round:
    """Give two throws a number of their own, deal their damage, and show them."""
    number, _ = await servers.take_number(tx, call.guild_id)
    exchange = replace(
        call,
        id=new_id(),
        kind="challenge",
        number=number,
        call_id=call.id,
        terms=vars(replace(terms, hidden=terms.hidden or attacker.hidden or defender.hidden)),
        status=Status.DONE,
        ended_at=tx.now,
        sitting_out=(),
        record={},
        participants=(replace(attacker, position=0), replace(defender, position=1, damage=None)),
    )
    exchange = replace(exchange, toll=await exchanges.land(tx, exchange, dealt(exchange)))
    await rounds.store(tx, exchange)
    driver.publish(tx, call, MessageKind.REVEAL, exchange)
    return exchange


async def _carry_on(
    tx: Transaction, call: Round, participants: Sequence[Participant], exchanges: Sequence[Round]
) -> None:
    await fill(tx, call, participants)
    await note_fallen(tx, call, exchanges)


async def note_fallen(tx: Transaction, call: Round, exchanges: Sequence[Round]) -> None:
    struck = (
        each.participants[1].counter_id for each in exchanges if each.toll and each.toll["down"]
    )
    if felled := list(filter(None, struck)):
        await tx.emit(CountersChanged(call.game_id, felled))
