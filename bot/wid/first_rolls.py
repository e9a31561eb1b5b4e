"""A newcomer's first roll or assist, whose form makes their sheet or gives it ranks."""

from bot.characters import editing, roster
from bot.characters.editing import Edit
from bot.core import text
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.rounds import driver, rounds
from bot.rules.wid import Attribute
from bot.wid import assisting, rolling
from bot.wid.assists import Assist
from bot.wid.tests import Test


async def roll(
    tx: Transaction,
    actor: Actor,
    call_id: int,
    post_id: int,
    attribute: Attribute | None,
    character_id: int,
    sheet: Edit,
) -> tuple[Test | None, bool]:
    """Save the form, and roll for a call or a post. If the call has moved on, it is still saved.

    `character_id` is the sheet that lacks ranks, or 0 for a new one. Returns the test, if one was
    rolled, and whether its round is quiet.
    """
    if attribute and post_id:
        character = await roster.own(tx, actor, await _save(tx, actor, character_id, sheet))
        return await rolling.for_post(tx, actor, post_id, attribute, character.id), tx.private
    call = await driver.rejoin(tx, await rounds.clicked(tx, call_id, actor.guild_id), actor.id)
    participant = call.participant_of(actor.id)
    if not (call.is_open and participant and participant.may_answer):
        await _save(tx, actor, character_id, sheet)
        return None, False
    actor = call.acted_on_by(actor)
    character = await roster.own(tx, actor, await _save(tx, actor, character_id, sheet))
    return await rolling.answer_call(tx, actor, call_id, character.id, attribute), tx.private


async def assist(
    tx: Transaction, actor: Actor, call_id: int, player_id: int, sheet: Edit
) -> Assist | UserError | None:
    """Save the form and offer help. Returns an offer that is not posted, or why none was made."""
    call = await rounds.clicked(tx, call_id, actor.guild_id)
    name = await _save(tx, call.acted_on_by(actor) if call.is_open else actor, 0, sheet)
    try:
        made = await assisting.offer_on_call(tx, actor, call_id, player_id, 0, name)
    except UserError as error:  # it refuses before it writes, so the sheet alone is kept
        return error
    return made if call.quiet else None


async def _save(tx: Transaction, actor: Actor, character_id: int, sheet: Edit) -> str:
    """Returns the character's name."""
    if sheet.best == sheet.worst:
        raise UserError("Your best and worst attributes must differ. Choose two different ones.")
    if not character_id:
        # The same form may already have been sent for another call.
        own = await roster.playable(tx, actor.guild_id, actor.id)
        if not any(editing.changes_nothing(each, sheet) for each in own):
            await editing.create(tx, actor, sheet)
        return text.one_line(sheet.name or "")
    unranked = await roster.by_id(tx, character_id)
    if unranked is None or unranked.player_id != actor.id:
        raise UserError("That character is no longer yours. Tap the card again.")
    if not unranked.ranked:
        await editing.change(tx, actor, unranked.name, sheet)
    return unranked.name
