"""What a player does in a fight's round: pick a target, attack or pass, and defend."""

from dataclasses import replace

from bot.characters import editing, roster
from bot.characters.editing import Edit
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.digits import fight_rounds, throwing
from bot.digits.fight_rounds import FightRound
from bot.digits.fights import FightOptions
from bot.digits.throwing import Tap
from bot.rounds import driver, rounds
from bot.rounds.model import Participant, Round


class NeedsPoints(UserError):
    """Asks, once, for the hit points and damage of someone who is about to throw without any."""

    def __init__(self, call: Round, thrower: Participant) -> None:
        super().__init__("To fight, you need hit points. `/character create` gives them.")
        self.call, self.thrower = call, thrower


async def aim(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, target_id: int
) -> FightRound:
    call, fighter = await _before_attack(tx, player_id, guild_id, call_id)
    among = (await fight_rounds.load_enemies(tx, call)).targets
    target = throwing.choose_target(call, fighter, among, target_id, None)
    return await _plan(tx, call, replace(throwing.facing(fighter, target), action="attack"))


async def choose_action(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, is_other: bool
) -> FightRound:
    """Have the next number be a check for something else, or an attack after all."""
    call, fighter = await _before_attack(tx, player_id, guild_id, call_id)
    return await _plan(tx, call, replace(fighter, action="other" if is_other else "attack"))


async def _before_attack(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int
) -> tuple[Round, Participant]:
    call, fighter = await throwing.own_part(tx, player_id, guild_id, call_id)
    if fighter.has_attacked:
        raise UserError(
            "Your attack in #{number} is over. Tap a number on the card, for your pad to defend.",
            number=call.number,
        )
    return call, fighter


async def _plan(tx: Transaction, call: Round, fighter: Participant) -> FightRound:
    call = await rounds.save_participants(tx, call, [fighter])
    await rounds.redraw(tx, call, dm=fighter.player_id)
    return await _as_it_stands(tx, call)


async def attack(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap | None
) -> FightRound:
    """Attack or, with no `tap`, pass. A second one only brings back the pad to defend on."""
    call, fighter = await throwing.own_part(tx, player_id, guild_id, call_id)
    if guild_id is None:  # a DM's pad that was not tapped waits until its player's part ends
        tx.mark_stale(call.id, dm=player_id, kind=call.rules.pad)
    if fighter.has_attacked:
        return await _as_it_stands(tx, call)
    fighter = await _throw(tx, call, fighter, tap) if tap else replace(fighter, action="pass")
    fighter = replace(fighter, has_attacked=True, held=None)
    return await _as_it_stands(tx, await driver.advance(tx, call, [fighter]))


async def _throw(tx: Transaction, call: Round, fighter: Participant, tap: Tap) -> Participant:
    """Make the attack or the check. Random makes the defence too, if one is needed."""
    now = await fight_rounds.load_enemies(tx, call)
    if fighter.action == "attack":
        usual = now.target_of(fighter)
        target_id = tap.target_id or (usual.id if usual else None)
        target = throwing.choose_target(call, fighter, now.targets, target_id, tap.number or 0)
        fighter = throwing.facing(fighter, target)
    fighter = await _with_character(tx, call, fighter, tap)
    await fight_rounds.attack(tx, now, throwing.answering(fighter, tap.number))
    if tap.number or fighter.throw:
        return fighter
    is_faced = (await fight_rounds.load_enemies(tx, call)).going_for(fighter)
    return throwing.in_secret(tx, fighter, None) if is_faced else fighter


async def defend(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, tap: Tap
) -> FightRound:
    """Make the one throw that meets every strike. It stays secret until they are made."""
    call, fighter = await throwing.own_part(tx, player_id, guild_id, call_id)
    if not fighter.has_attacked:
        raise UserError("Attack or pass first, in #{number}.", number=call.number)
    if fighter.action in ("pass", "sealed") or FightOptions.of(call).acts == "enemies":
        fighter = await _with_character(tx, call, fighter, tap)
    fighter = throwing.in_secret(tx, fighter, tap.number)
    return await _as_it_stands(tx, await driver.advance(tx, call, [fighter]))


async def _with_character(
    tx: Transaction, call: Round, fighter: Participant, tap: Tap
) -> Participant:
    """At a player's first throw of a round, ask for whatever is missing from their sheet."""
    fighter = await throwing.choose_character(tx, call, fighter, tap)
    if fighter.is_down:
        raise throwing.IsDown(fighter.name)
    was_asked = "SELECT 1 FROM characters WHERE id = ? AND asked_for_points"
    is_settled = fighter.has_points or tap.character_id == throwing.NOBODY
    if is_settled or await tx.db.one(was_asked, fighter.character_id):
        return fighter
    raise NeedsPoints(call, fighter)


async def throw_first(
    tx: Transaction, player_id: int, guild_id: int | None, call_id: int, sheet: Edit, defends: bool
) -> FightRound | None:
    """Save the form that `NeedsPoints` opened, and throw the number that was held for it.

    If the round has moved on, the sheet is still saved, and this returns None.
    """
    call = await rounds.clicked(tx, call_id, guild_id)
    call.require_live_game()
    fighter = call.participant_of(player_id)
    if fighter is None:
        raise UserError(throwing.NOT_CALLED, number=call.number)
    character_id = await _save_sheet(tx, throwing.at_the_table(call, fighter), fighter, sheet)
    await tx.db.update("characters", character_id, asked_for_points=True)
    await tx.report_changes()
    call = await rounds.current(tx, call)
    fighter = call.participants[fighter.position]
    if fighter not in call.awaited or fighter.has_attacked != defends:
        return None
    tap = Tap(fighter.held, character_id=character_id)
    try:
        return await (defend if defends else attack)(tx, player_id, guild_id, call_id, tap)
    except throwing.WhichTarget:  # theirs fell while they typed, so the pad asks for another
        return await _as_it_stands(tx, call)


async def _save_sheet(tx: Transaction, actor: Actor, fighter: Participant, sheet: Edit) -> int:
    """Fill in the fighter's sheet, or the player's own of that name, or else make one."""
    found = await roster.by_id(tx, fighter.character_id)
    found = found or await roster.find(tx, actor.guild_id, sheet.name or "")
    if found is None or found.player_id != actor.id or (found.companion and not fighter.name):
        await editing.create(tx, actor, sheet)
    elif not editing.changes_nothing(found, sheet):
        await editing.change(tx, actor, found.name, sheet)
    return (await roster.own(tx, actor, sheet.name)).id


async def _as_it_stands(tx: Transaction, call: Round) -> FightRound:
    await tx.report_changes()
    now = await tx.once(fight_rounds.read, call.id)  # the action is over, so its cards share this
    assert now is not None
    return now
