"""Deleting what the bot holds about a person, or about a server that it has left."""

import logging
from collections.abc import Callable, Collection
from pathlib import Path

from bot import quick
from bot.characters import deleted
from bot.core import timers
from bot.core.batch_jobs import FOUND, BatchJob, Step, deleting, deleting_with_timers, updating
from bot.core.durations import DAY
from bot.core.events import PlayerForgotten
from bot.core.timers import Timer, TimerKind
from bot.core.transaction import FORGOTTEN, Transaction
from bot.db import forgotten
from bot.manage import life_cycle, outages
from bot.wid import assists

log = logging.getLogger(__name__)

KEPT_AFTER_REMOVAL = 30 * DAY
# A server's `had_bot`. It is 0 until either is known, as in a database from before format 4.
_HAD_BOT, _COMMANDS_ONLY = 1, -1


async def forget(tx: Transaction, user_id: int) -> bool:
    """Delete what is a person's alone, and take them out of the rest. False if more is to come."""
    await forgotten.note(tx.db, user_id, tx.now)
    return await FORGETTING.begin(tx, user_id)


async def forget_again(tx: Transaction, database: Path) -> bool:
    """Forget one person whom a restored backup has brought back. False if there is none."""
    if user_id := await forgotten.claim_missed(tx.db, database):
        await FORGETTING.begin(tx, user_id)
    return bool(user_id)


async def purge(tx: Transaction, guild_id: int) -> None:
    """Delete everything of a server's. Once begun, this is not called off."""
    log.info("Deleting the data of server %d, from which the bot was removed", guild_id)
    await PURGING.begin(tx, guild_id)


async def _close_what_is_open(tx: Transaction, user_id: int, _: list[int]) -> None:
    await tx.emit(PlayerForgotten(user_id))


async def _lapse(tx: Transaction, _: int, assist_ids: list[int]) -> None:
    for each in assist_ids:
        await assists.expire(tx, each)


async def _redraw(tx: Transaction, _: int, subject_ids: list[int]) -> None:
    tx.mark_stale(*subject_ids)


async def _redraw_open(tx: Transaction, user_id: int, round_ids: list[int]) -> None:
    rows = await tx.db.all("SELECT id FROM rounds WHERE id IN ? AND +status = 'open'", round_ids)
    tx.mark_stale(*(row["id"] for row in rows), dms=True)


async def _leave_games(tx: Transaction, _: int, member_ids: list[int]) -> None:
    await tx.db.write("DELETE FROM timers WHERE subject_id IN ?", member_ids)
    rows = await tx.db.write(
        "DELETE FROM members WHERE id IN ? RETURNING game_id, is_gm", member_ids
    )
    if ran := [row["game_id"] for row in rows if row["is_gm"]]:
        tx.mark_stale(*ran)


async def _delete_sheets(tx: Transaction, _: int, character_ids: list[int]) -> None:
    await deleted.remove(tx, character_ids)


def _handed_over(column: str) -> str:
    """SQL for whether the character in a column is now someone else's."""
    return f"""coalesce((SELECT player_id FROM characters WHERE id = {column}),
                        (SELECT player_id FROM deleted_characters WHERE id = {column}), ?1) <> ?1"""


def _off_its_exchanges(side: str) -> str:
    """SQL that takes the person's name off one side of the exchanges in some rounds."""
    return f"""UPDATE exchanges
        SET {side}_player_id = {FORGOTTEN}, {side}_nickname = '', {side}_post_id = NULL,
            {side}_name = iif({_handed_over(f"{side}_character_id")}, {side}_name, '')
        WHERE round_id IN {FOUND} AND {side}_player_id = ?1"""


def _ledgers(whose: str) -> list[Step]:
    """The steps that delete what is kept of some deleted characters."""
    return [
        deleting("ledger", f"owner_id IN (SELECT id FROM deleted_characters WHERE {whose})"),
        Step(
            f"SELECT id FROM deleted_characters WHERE {whose}",
            f"DELETE FROM former_sheets WHERE character_id IN {FOUND}",
            f"DELETE FROM deleted_characters WHERE id IN {FOUND}",
        ),
    ]


_WITHOUT_PING = "pings = (SELECT json_group_array(value) FROM json_each(pings) WHERE value <> ?1)"
_UNPING = f"""UPDATE messages SET {_WITHOUT_PING} WHERE subject_id IN {FOUND}
    OR subject_id IN (SELECT id FROM exchanges WHERE round_id IN {FOUND})"""
_CALLS_WORDS = "reason IS (SELECT note FROM rounds WHERE id = tests.call_id)"
_UNSHARED = "+helper_id IS NULL AND +call_id IS NULL AND +proxy_id IS NULL"
_THEIRS_ALONE = f"""SELECT id FROM tests
    WHERE id IN {FOUND} AND {_UNSHARED} AND NOT {_handed_over("tests.character_id")}"""

# ?1 is the person. They leave the caller's place first, so that no later step tells them anything.
_FORGETTING_STEPS = [
    Step(
        "SELECT id FROM rounds WHERE caller_id = ?1",
        _UNPING,
        _redraw_open,
        f"""UPDATE tests SET caller_id = {FORGOTTEN}, reason = iif({_CALLS_WORDS}, '', reason)
            WHERE call_id IN {FOUND}""",
        f"""UPDATE rounds SET caller_id = {FORGOTTEN}, note = iif(note_by IS NULL, '', note)
            WHERE id IN {FOUND}""",
        weight=3,
    ),
    Step(
        "SELECT id FROM rounds WHERE note_by = ?1",
        _redraw_open,
        f"UPDATE tests SET reason = '' WHERE call_id IN {FOUND} AND {_CALLS_WORDS}",
        f"UPDATE rounds SET note_by = {FORGOTTEN}, note = '' WHERE id IN {FOUND}",
    ),
    Step(  # a card with buttons keeps its test's number, for the edit that takes them off
        f"""SELECT id FROM tests WHERE has_buttons AND {_UNSHARED}
            AND character_id IN (SELECT id FROM characters WHERE player_id = ?1)""",
        f"""DELETE FROM messages WHERE subject_id IN {FOUND}
            AND NOT (is_card AND message_id NOT NULL AND +user_id IS NULL)""",
        f"""UPDATE messages SET facts = (SELECT number FROM tests WHERE id = subject_id),
                pings = '[]', interaction_id = NULL, caused_by = NULL
            WHERE subject_id IN {FOUND}""",
        _redraw,
        f"DELETE FROM tests WHERE id IN {FOUND}",
    ),
    Step(  # before anything else ends an offer to them, since its helper is told whose it was
        "SELECT id FROM assists WHERE player_id = ?1",
        _UNPING,
        f"UPDATE assists SET player_id = {FORGOTTEN} WHERE id IN {FOUND}",
        _lapse,
    ),
    Step(life_cycle.UNFINISHED, _close_what_is_open, weight=20),
    Step(
        "SELECT id FROM assists WHERE helper_id = ?1",
        _close_what_is_open,
        _UNPING,
        f"UPDATE assists SET helper_id = {FORGOTTEN}, helper_name = '' WHERE id IN {FOUND}",
    ),
    Step("SELECT id FROM characters WHERE player_id = ?1", _close_what_is_open, _delete_sheets),
    Step(
        "SELECT round_id FROM participants WHERE player_id = ?1",
        _close_what_is_open,
        _UNPING,
        _redraw_open,
        *map(_off_its_exchanges, ("attacker", "defender")),
        f"""UPDATE participants SET player_id = {FORGOTTEN}, nickname = '', post_id = NULL,
                name = iif({_handed_over("participants.character_id")}, name, '')
            WHERE round_id IN {FOUND} AND +player_id = ?1""",
    ),
    Step(
        "SELECT round_id FROM sitting_out WHERE player_id = ?1",
        _redraw_open,
        f"DELETE FROM sitting_out WHERE round_id IN {FOUND} AND +player_id = ?1",
    ),
    Step(
        "SELECT id FROM tests WHERE player_id = ?1",
        f"DELETE FROM messages WHERE subject_id IN ({_THEIRS_ALONE})",
        f"DELETE FROM tests WHERE id IN ({_THEIRS_ALONE})",
        _UNPING,
        f"""UPDATE tests SET name = '', expertise = '', item = '', second_item = ''
            WHERE id IN {FOUND} AND NOT {_handed_over("tests.character_id")}""",
        # The reason of a test that was called, or rolled for them, is in someone else's words.
        f"""UPDATE tests SET player_id = {FORGOTTEN}, post_id = NULL,
                reason = iif({_CALLS_WORDS} OR proxy_id IS NOT NULL, reason, '')
            WHERE id IN {FOUND}""",
    ),
    Step(
        "SELECT id FROM tests WHERE helper_id = ?1",
        _UNPING,
        f"""UPDATE tests SET helper_id = {FORGOTTEN},
                helper_name = iif({_handed_over("tests.helper_character_id")}, helper_name, '')
            WHERE id IN {FOUND}""",
    ),
    updating(
        "tests",
        f"proxy_id = {FORGOTTEN}, reason = iif({_CALLS_WORDS}, reason, '')",
        "proxy_id = ?1",
    ),
    updating("tests", f"corrected_by = {FORGOTTEN}", "corrected_by = ?1"),
    updating("exchanges", f"corrected_by = {FORGOTTEN}", "corrected_by = ?1"),
    *_ledgers("player_id = ?1"),
    updating("ledger", f"by_id = {FORGOTTEN}, reason = ''", "by_id = ?1"),
    Step(
        "SELECT channel_id FROM parties WHERE player_id = ?1",
        f"DELETE FROM parties WHERE channel_id IN {FOUND} AND player_id = ?1",
    ),
    quick.FORGETTING_STEP,
    Step(
        "SELECT channel_id FROM parties WHERE caller_id = ?1",
        f"DELETE FROM parties WHERE channel_id IN {FOUND} AND caller_id = ?1",
    ),
    updating("games", "founder_id = NULL", "founder_id = ?1"),
    Step("SELECT id FROM members WHERE player_id = ?1", _leave_games),
    # A GM is also pinged about what they had no part in: a strain alert, or an absent GM's call.
    updating(
        "messages",
        _WITHOUT_PING,
        """guild_id IN (SELECT guild_id FROM names WHERE user_id = ?1)
           AND instr(pings, ?1) AND ?1 IN (SELECT value FROM json_each(pings))""",
    ),
    Step(
        "SELECT guild_id FROM names WHERE user_id = ?1",
        f"DELETE FROM names WHERE guild_id IN {FOUND} AND user_id = ?1",
    ),
    deleting("messages", "user_id = ?1"),
    deleting("queues", "id = ?1"),
    deleting("users", "id = ?1"),
]

_IN_ITS_GAMES = "game_id IN (SELECT id FROM games WHERE guild_id = ?1)"
# ?1 is the server. A small table needs no step: it goes with the server's own row.
_PURGING_STEPS = [
    deleting("exchanges", "guild_id = ?1"),
    deleting_with_timers("rounds", "guild_id = ?1", weight=2),
    deleting("messages", "guild_id = ?1"),
    deleting("tests", "guild_id = ?1"),
    deleting_with_timers("assists", "guild_id = ?1"),
    deleting("ledger", f"owner_id IN (SELECT id FROM counters WHERE {_IN_ITS_GAMES})"),
    deleting_with_timers("members", _IN_ITS_GAMES),
    deleting("places", _IN_ITS_GAMES),
    deleting("counters", _IN_ITS_GAMES),
    deleting("counter_kinds", _IN_ITS_GAMES),
    Step(
        "SELECT user_id FROM names WHERE guild_id = ?1",
        f"DELETE FROM names WHERE guild_id = ?1 AND user_id IN {FOUND}",
    ),
    Step("SELECT id FROM characters WHERE guild_id = ?1", _delete_sheets),
    *_ledgers("guild_id = ?1"),
    deleting("queues", "guild_id = ?1"),
    # A DM channel is only a shortcut. A wish for no DMs is kept until its owner says otherwise.
    deleting("users", "wants_dms AND NOT EXISTS (SELECT 1 FROM messages WHERE user_id = users.id)"),
]


async def _finish_forgetting(tx: Transaction, user_id: int) -> None:
    await tx.emit(PlayerForgotten(user_id))
    tx.db.erases = True


async def _finish_purging(tx: Transaction, guild_id: int) -> None:
    await timers.stop(tx, guild_id)
    pauses = "SELECT pause_id FROM games WHERE guild_id = ?"
    await tx.db.write(f"DELETE FROM timers WHERE subject_id IN ({pauses})", guild_id)
    await tx.db.write("DELETE FROM servers WHERE id = ?", guild_id)
    tx.db.erases = True


FORGETTING = BatchJob(TimerKind.GO_ON_FORGETTING, _FORGETTING_STEPS, _finish_forgetting)
PURGING = BatchJob(TimerKind.GO_ON_PURGING, _PURGING_STEPS, _finish_purging)


async def note_removal(tx: Transaction, guild_id: int) -> None:
    await timers.start(tx, Timer(guild_id, TimerKind.PURGE_SERVER, tx.now + KEPT_AFTER_REMOVAL))
    log.info(
        "The bot was removed from server %d, whose data will be deleted in %d days.",
        guild_id,
        KEPT_AFTER_REMOVAL // DAY,
    )


async def note_return(tx: Transaction, guild_id: int) -> None:
    """The bot is in a server. That is stored at once, since it may be removed while it is off."""
    anew = f"ON CONFLICT DO UPDATE SET had_bot = {_HAD_BOT} WHERE had_bot <> {_HAD_BOT}"
    await tx.db.insert("servers", {"id": guild_id, "had_bot": _HAD_BOT}, then=anew)
    for purge_at in await timers.stop(tx, guild_id, only=TimerKind.PURGE_SERVER):
        await outages.make_up_for_removal(tx, guild_id, tx.now - purge_at + KEPT_AFTER_REMOVAL)


async def note_commands_only(tx: Transaction, guild_id: int) -> None:
    """A server uses the commands without the bot. Nothing tells when it stops, so it is kept."""
    sql = "UPDATE servers SET had_bot = ?1 WHERE id = ?2 AND had_bot <> ?1"
    await tx.db.write(sql, _COMMANDS_ONLY, guild_id)
    await timers.stop(tx, guild_id, only=TimerKind.PURGE_SERVER)


async def reconcile(
    tx: Transaction, present: Collection[int], *, among: Callable[[int], bool]
) -> None:
    """Catch up with removals and returns that happened while the bot was away."""
    rows = await tx.db.all(
        """SELECT id, had_bot,
                  EXISTS (SELECT 1 FROM timers WHERE subject_id = id AND kind = ?) AS is_due
           FROM servers""",
        TimerKind.PURGE_SERVER,
    )
    up_to_date = {row["id"] for row in rows if row["had_bot"] == _HAD_BOT and not row["is_due"]}
    for guild_id in filter(among, set(present) - up_to_date):
        await note_return(tx, guild_id)
    for row in (each for each in rows if among(each["id"]) and each["id"] not in present):
        if not await _was_in(tx, row["id"], row["had_bot"]):
            await note_commands_only(tx, row["id"])
        elif not row["is_due"]:
            await note_removal(tx, row["id"])


async def _was_in(tx: Transaction, guild_id: int, had_bot: int) -> bool:
    """Without a record, a challenge or call shows it: none can start where the bot is not."""
    if had_bot:
        return had_bot == _HAD_BOT
    return bool(await tx.db.one("SELECT 1 FROM rounds WHERE guild_id = ? LIMIT 1", guild_id))
