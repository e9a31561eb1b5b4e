"""Deleting what the bot holds about a person, or about a server that it has left."""

from dataclasses import replace

from bot.game import drafts, prompts
from bot.game.prompts import SeatState
from bot.game.table import chasing
from bot.game.table.presence import KEPT_AFTER_REMOVAL, note_removal, note_return, reconcile
from bot.game.turn import FORGOTTEN, Turn
from bot.game.wid import calls, offers

# The names from `presence` were released here.
__all__ = ["KEPT_AFTER_REMOVAL", "forget", "note_removal", "note_return", "purge", "reconcile"]

# In each statement ?1 is the person. What is theirs alone is deleted; what they shared with
# others stays, without them.
_OWN = "SELECT id FROM tests WHERE player_id = ?1"
_CALLED = "SELECT id FROM prompts WHERE caller_id = ?1"
_SHARED = f"""{_CALLED} UNION SELECT prompt_id FROM seats WHERE player_id = ?1
              UNION SELECT id FROM tests WHERE helper_id = ?1
              UNION SELECT id FROM offers WHERE player_id = ?1 OR helper_id = ?1"""
_WITHOUT_THEM = "pings = (SELECT json_group_array(value) FROM json_each(pings) WHERE value <> ?1)"
_ERASURES = (
    "DELETE FROM messages WHERE user_id = ?1",
    f"DELETE FROM messages WHERE subject_id IN ({_OWN})",
    f"UPDATE messages SET {_WITHOUT_THEM} WHERE subject_id IN ({_SHARED})",
    "DELETE FROM tests WHERE player_id = ?1",
    "DELETE FROM characters WHERE player_id = ?1",
    "DELETE FROM parties WHERE player_id = ?1",
    "DELETE FROM lanes WHERE id = ?1",
    "DELETE FROM users WHERE id = ?1",
    f"UPDATE tests SET caller_id = {FORGOTTEN}, reason = '' WHERE call_id IN ({_CALLED})",
    f"UPDATE tests SET helper_id = {FORGOTTEN}, helper_name = '' WHERE helper_id = ?1",
    f"UPDATE tests SET proxy_id = {FORGOTTEN}, reason = '' WHERE proxy_id = ?1",
    f"UPDATE tests SET corrected_by = {FORGOTTEN} WHERE corrected_by = ?1",
    f"UPDATE offers SET player_id = {FORGOTTEN} WHERE player_id = ?1",
    f"UPDATE offers SET helper_id = {FORGOTTEN}, helper_name = '' WHERE helper_id = ?1",
    f"UPDATE prompts SET caller_id = {FORGOTTEN}, note = '' WHERE caller_id = ?1",
    f"UPDATE prompts SET voided_by = {FORGOTTEN} WHERE voided_by = ?1",
    f"UPDATE seats SET player_id = {FORGOTTEN}, name = '', nickname = '' WHERE player_id = ?1",
    f"UPDATE ledger SET by_id = {FORGOTTEN}, reason = '' WHERE by_id = ?1",
)


async def forget(turn: Turn, user_id: int) -> None:
    await _leave_open_games(turn, user_id)
    await drafts.forget(turn, user_id)
    for statement in _ERASURES:
        await turn.db.write(statement, user_id)


async def _leave_open_games(turn: Turn, user_id: int) -> None:
    """So that nobody is left waiting on someone who is gone."""
    await offers.lapse_involving(turn, user_id)
    for prompt in await prompts.select(turn, f"+status = 'open' AND id IN ({_SHARED})", user_id):
        seat = prompt.seat_of(user_id)
        if prompt.kind == "challenge" or prompt.caller_id == user_id:
            await chasing.call_off(turn, prompt, by_id=None, sparing=user_id)
        elif seat and seat.state is SeatState.AWAITED:
            await calls.fill(turn, prompt, [replace(seat, state=SeatState.SKIPPED)])


async def purge(turn: Turn, guild_id: int) -> None:
    await turn.db.write(
        "DELETE FROM timers WHERE subject_id IN (SELECT id FROM prompts WHERE guild_id = ?)",
        guild_id,
    )
    await turn.db.write("DELETE FROM servers WHERE id = ?", guild_id)
    # A DM channel is only a shortcut. A wish for no DMs is kept until its owner says otherwise.
    await turn.db.write(
        "DELETE FROM users WHERE wants_dms AND NOT EXISTS "
        "(SELECT 1 FROM messages WHERE user_id = users.id)"
    )
