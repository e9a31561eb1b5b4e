"""What a player does in a fight's round: pick a target, attack or pass, and defend."""

from dataclasses import dataclass, replace

from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Transaction
from bot.counters.counters import Counter
from bot.digits import call_throws, fight_rounds, pads
from bot.digits.exchanges import Terms
from bot.digits.fight_rounds import FightRound, FightTerms
from bot.games import games
from bot.rounds import away, rounds
from bot.rounds.model import Participant, Round, State
from bot.rules import digits


@dataclass(frozen=True)
class Part:
    """One player's part in a round, as their pad shows it."""

    round: FightRound
    participant: Participant


@dataclass(frozen=True)
class Tap:
    """A throw of `number`, or at random. The ids answer `WhichTarget` and `WhoThrows`."""

    number: int | None
    target_id: int | None = None
    character_id: int | None = None


async def aim(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, target_id: int
) -> str:
    """Pick a target, and return its name. The card does not show picks, to save requests."""
    call, participant = await call_throws.own_participant(tx, player_id, guild_id, call_id)
    if participant.has_attacked:
        raise UserError(
            "Your attack in #{number} is over. Tap a number on the card, for your pad to defend.",
            number=call.number,
        )
    among = (await fight_rounds.load_enemies(tx, call)).targets
    participant = call_throws.picked(call, participant, among, target_id, None)
    await rounds.save_participants(tx, call, [participant])
    _redraw_own_pad(tx, call, participant, guild_id)
    return participant.foe


async def attack(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap | None
) -> Part:
    """Attack or, with no `tap`, pass. A second one only brings back the pad to defend on."""
    call, participant = await call_throws.own_participant(tx, player_id, guild_id, call_id)
    _redraw_own_pad(tx, call, participant, guild_id)
    if participant.has_attacked:
        return await _part(tx, call, participant)
    made = []
    if tap:
        among = (await fight_rounds.load_enemies(tx, call)).targets
        participant = call_throws.picked(call, participant, among, tap.target_id, tap.number or 0)
        participant = await pads.asked(tx, call, participant, tap.number or 0, tap.character_id)
        thrower = replace(participant, state=State.ANSWERED, at_random=not tap.number)
        target = next(each for each in among if each.id == participant.counter_id)
        made.append(await _attack(tx, call, thrower, target, tap.number))
    else:
        participant = replace(participant, counter_id=None, foe="")
    participant = replace(participant, has_attacked=True, throw=None)
    if (
        tap
        and not tap.number
        and (await fight_rounds.load_enemies(tx, call)).going_for(participant)
    ):
        participant = replace(participant, throw=tx.roll(digits.RING), at_random=True)
    return await _carry_on(tx, call, participant, made)


async def defend(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap
) -> Part:
    """Make the one throw that meets every strike. It stays secret until they are made."""
    call, participant = await call_throws.own_participant(tx, player_id, guild_id, call_id)
    if not participant.has_attacked:
        raise UserError("Attack or pass first, in #{number}.", number=call.number)
    if not participant.counter_id:  # an attack has asked already
        participant = await pads.asked(tx, call, participant, tap.number or 0, tap.character_id)
    participant = replace(
        participant, throw=tap.number or tx.roll(digits.RING), at_random=not tap.number
    )
    return await _carry_on(tx, call, participant, [])


async def hold(tx: Transaction, player_id: int, call_id: int, number: int, defends: bool) -> None:
    """Keep a number that met with a question, unless another tap has since made that throw."""
    call = await rounds.clicked(tx, call_id, None)
    participants = (
        it for it in call.awaited if it.player_id == player_id and it.has_attacked == defends
    )
    await rounds.save_participants(
        tx, call, [replace(each, throw=number or None) for each in participants]
    )


async def resolve(tx: Transaction, call: Round) -> None:
    """Make the missing attacks, at whom each had picked or else the first, and then the strikes."""
    participants, made = [], []
    for participant in call.awaited:
        participant, among = (
            await pads.filled(tx, call, participant),
            (await fight_rounds.load_enemies(tx, call)).targets,
        )
        if not participant.has_attacked:
            if not among:
                continue
            target = call_throws.aimed_at(participant, among) or among[0]
            thrower = replace(
                participant, state=State.ANSWERED if participant.throw else State.ABSENT
            )
            made.append(await _attack(tx, call, thrower, target, participant.throw))
            participant = replace(participant, has_attacked=True, throw=None)
        participants.append(
            replace(participant, state=State.ANSWERED if participant.throw else State.ABSENT)
        )
    await fight_rounds.fill(tx, call, participants)
    await call_throws.note_fallen(tx, call, made)


async def _attack(
    tx: Transaction, call: Round, participant: Participant, target: Counter, throw: int | None
) -> Round:
    player, foe = call_throws.sides(tx, call_throws.facing(participant, target), throw)
    terms = Terms(FightTerms.of(call).to_hit(target), None, seat=participant.position)
    return await call_throws.play_out(
        tx, call, terms, replace(player, damage=participant.own_damage), foe
    )


async def _carry_on(
    tx: Transaction, call: Round, participant: Participant, made: list[Round]
) -> Part:
    if participant.throw:
        participant = replace(participant, state=State.ANSWERED)
        tx.mark_stale(call.id, dm=participant.player_id)
    call = await rounds.save_participants(tx, call, [participant])
    if participant.away and participant.player_id:
        await away.come_back(tx, await games.by_id(tx, call.game_id), participant.player_id)
    await fight_rounds.fill(tx, call, [])
    await call_throws.note_fallen(tx, call, made)
    return await _part(tx, call, participant)


def _redraw_own_pad(
    tx: Transaction, call: Round, participant: Participant, guild_id: int | None
) -> None:
    """Redraw the DM's pad if it was tapped. Otherwise it waits until its player's part ends."""
    if guild_id is None:
        tx.mark_stale(call.id, dm=participant.player_id, kind=MessageKind.FIGHT_PAD)


async def _part(tx: Transaction, call: Round, participant: Participant) -> Part:
    now = await tx.once(
        fight_rounds.read, call.id
    )  # the action is over, so its cards can share this
    assert now is not None
    return Part(now, now.call.participants[participant.position])
