"""What a player does in a fight's round: pick a target, attack or pass, and defend."""

from dataclasses import dataclass, replace

from bot.core.errors import UserError
from bot.core.transaction import Transaction
from bot.digits import fight_rounds, throwing
from bot.digits.fight_rounds import FightRound
from bot.rounds import driver, rounds
from bot.rounds.model import Participant, Round
from bot.rules import digits


@dataclass(frozen=True)
class Part:
    """One player's part in a round, as their pad shows it."""

    round: FightRound
    fighter: Participant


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
    call, fighter = await throwing.own_part(tx, player_id, guild_id, call_id)
    if fighter.has_attacked:
        raise UserError(
            "Your attack in #{number} is over. Tap a number on the card, for your pad to defend.",
            number=call.number,
        )
    among = (await fight_rounds.load_enemies(tx, call)).targets
    target = throwing.choose_target(call, fighter, among, target_id, None)
    await rounds.save_participants(tx, call, [throwing.facing(fighter, target)])
    _redraw_own_pad(tx, call, fighter, guild_id)
    return target.name


async def attack(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap | None
) -> Part:
    """Attack or, with no `tap`, pass. A second one only brings back the pad to defend on."""
    call, fighter = await throwing.own_part(tx, player_id, guild_id, call_id)
    _redraw_own_pad(tx, call, fighter, guild_id)
    if fighter.has_attacked:
        return await _part(tx, call, fighter)
    if tap:
        among = (await fight_rounds.load_enemies(tx, call)).targets
        target = throwing.choose_target(call, fighter, among, tap.target_id, tap.number or 0)
        fighter = throwing.facing(fighter, target)
        fighter = await throwing.choose_character(tx, call, fighter, tap.number, tap.character_id)
        if fighter.is_down:
            raise throwing.IsDown(fighter.name)
        await fight_rounds.attack(tx, call, throwing.answering(fighter, tap.number), target)
    else:
        fighter = replace(fighter, foe_id=None, foe="")
    fighter = replace(fighter, has_attacked=True, held=None)
    if tap and not tap.number and (await fight_rounds.load_enemies(tx, call)).going_for(fighter):
        fighter = _with_defence(tx, fighter, None)
    return await _part(tx, await driver.advance(tx, call, [fighter]), fighter)


async def defend(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap
) -> Part:
    """Make the one throw that meets every strike. It stays secret until they are made."""
    call, fighter = await throwing.own_part(tx, player_id, guild_id, call_id)
    if not fighter.has_attacked:
        raise UserError("Attack or pass first, in #{number}.", number=call.number)
    if not fighter.foe_id:  # an attack has asked already
        fighter = await throwing.choose_character(tx, call, fighter, tap.number, tap.character_id)
    fighter = _with_defence(tx, fighter, tap.number)
    return await _part(tx, await driver.advance(tx, call, [fighter]), fighter)


def _with_defence(tx: Transaction, fighter: Participant, number: int | None) -> Participant:
    return replace(throwing.answering(fighter, number), throw=number or tx.roll(digits.RING))


def _redraw_own_pad(
    tx: Transaction, call: Round, fighter: Participant, guild_id: int | None
) -> None:
    """Redraw the DM's pad if it was tapped. Otherwise it waits until its player's part ends."""
    if guild_id is None:
        tx.mark_stale(call.id, dm=fighter.player_id, kind=call.rules.pad)


async def _part(tx: Transaction, call: Round, fighter: Participant) -> Part:
    await tx.report_changes()
    now = await tx.once(fight_rounds.read, call.id)  # the action is over, so its cards share this
    assert now is not None
    return Part(now, now.call.participants[fighter.position])
