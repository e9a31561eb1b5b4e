"""What becomes of counters as their game and its places end."""

from typing import assert_never

from bot.game import events
from bot.game.counters import counter as counters
from bot.game.counters.kinds import forget_kinds
from bot.game.turn import Turn


async def on(turn: Turn, event: events.Event) -> None:
    match event:
        case events.GameEnded(game_id):
            await counters.delete(turn, [each.id for each in await counters.of_game(turn, game_id)])
            await forget_kinds(turn, game_id)
        case events.PlaceLost(guild_id, place_id):
            await _free_names(turn, guild_id, place_id)
        case (
            events.PauseChanged()
            | events.PlayerLeft()
            | events.PlayerExcused()
            | events.PlayerForgotten()
            | events.SheetsDeleted()
            | events.SheetsHandedOver()
            | events.SheetsReturned()
            | events.CountersChanged()
            | events.PlaceMoved()
        ):
            pass  # a counter is nobody's, runs no clock, and moves with its place
        case _:
            assert_never(event)


async def _free_names(turn: Turn, guild_id: int, place_id: int) -> None:
    """Delete the counters that showed only there. A named game may still be fighting its others.

    Those lose their home, and then give way to a new counter of the same name.
    """
    its = "game_id IN (SELECT id FROM games WHERE guild_id = ?1)"
    unseen = await turn.db.all(
        f"""SELECT id, game_id FROM counters WHERE {its}
            AND (thread_id = ?2 OR home_id = ?2 AND (+game_id = ?1 OR thread_id NOT NULL))""",
        *(guild_id, place_id),
    )
    await counters.delete(turn, [row["id"] for row in unseen])
    sql = f"UPDATE counters SET home_id = 0 WHERE {its} AND home_id = ?2"
    await turn.db.write(sql, guild_id, place_id)
    for row in unseen:
        await turn.emit(events.CountersChanged(row["game_id"], [row["id"]]))
