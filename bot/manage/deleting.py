"""Deleting a sheet, which must not let its player dodge an open round."""

from bot.characters import deleted, rights, roster
from bot.characters.editing import announce
from bot.characters.sheet import Character
from bot.core import events
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.games import contexts, permissions
from bot.rounds import rounds


async def delete(tx: Transaction, actor: Actor, character_id: int) -> Character:
    character = await roster.by_id(tx, character_id)
    if character is None or character.guild_id != actor.guild_id:
        raise UserError("That character is already deleted. `/character list` shows who is left.")
    await rights.require_rights(tx, actor, character)
    await _require_deletable(tx, actor, character)
    await announce(tx, actor, character, None)
    await tx.emit(events.SheetsDeleted([character.id]))
    await deleted.remove(tx, [character.id])
    await roster.choice_changed(tx, actor.guild_id, [character.player_id])
    return character


async def deletable(tx: Transaction, actor: Actor, name: str) -> Character:
    character = await rights.changeable(tx, actor, name)
    await _require_deletable(tx, actor, character)
    return character


async def _require_deletable(tx: Transaction, actor: Actor, character: Character) -> None:
    await rights.require_disposal(tx, actor, character)
    context = await contexts.of(tx, actor)
    for round_ in await rounds.needing(tx, [character.id]):
        if character.player_id == actor.id and not permissions.is_gm_of(context, round_):
            raise UserError(
                "{name}'s throw, #{number}, still waits for a rating. "
                "Cancel it, or wait for a GM, and then delete the sheet."
                if round_.rules.waits_for_gm
                else "#{number} still waits on {name}, and `/waiting` shows it. "
                "See it through, or have a GM excuse you, and then delete the sheet.",
                number=round_.number,
                name=character.name,
            )
