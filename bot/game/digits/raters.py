"""Which GMs a sealed throw asks for its rating. Any other GM can still give it."""

from collections.abc import Sequence

from bot.game import names, outbox
from bot.game.characters import roster
from bot.game.games import members
from bot.game.games.game import Game
from bot.game.games.sight import Located
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.turn import Actor, Turn

_CALLS_SEARCHED = 100


async def seats(turn: Turn, actor: Actor, owner_id: int | None) -> list[Seat]:
    """The GM who last called here, else the named game's, else another, else the server's owner."""
    game = await roster.game_at(turn, actor)
    latest = await turn.db.all(
        """SELECT caller_id, game_id FROM prompts WHERE channel_id = ? AND by_gm AND call_id IS NULL
           ORDER BY number DESC LIMIT 1""",
        actor.channel_id,
    )
    callers = [row["caller_id"] for row in latest if row["game_id"] == game.id]
    gm_ids = [each for each in callers if each != actor.id and game.is_present(each)]
    if not gm_ids and game.is_named:
        gm_ids = outbox.people(game.present_gms or game.gm_ids, but=[actor.id])
        gm_ids = await members.reachable(turn, actor, gm_ids)
    if gm_ids := gm_ids or await another_gm(turn, game, actor, but=[actor.id]):
        return await seats_of(turn, actor.guild_id, gm_ids)
    if actor.private or game.owner_told or owner_id == actor.id or not game.is_present(owner_id):
        return []
    # The owner may have no part in the game, so they are not awaited, and get no reminder.
    return [Seat(position=0, player_id=owner_id, state=SeatState.SPARED)]


def asked(made: Prompt) -> list[Seat]:
    """The seats of the GMs that it waits on, or else the owner's, if it has one."""
    return made.awaited or [seat for seat in made.seats if seat.state is SeatState.SPARED]


async def another_gm(turn: Turn, game: Game, place: Located, *, but: Sequence[int]) -> list[int]:
    """At most one GM who has acted in the game or was added to it: its latest caller first."""
    calls = await turn.db.all(
        """SELECT caller_id, home_id, number FROM prompts
           WHERE game_id = ?1 AND status = 'open' AND +by_gm
           UNION ALL SELECT caller_id, home_id, number FROM prompts
           WHERE game_id = ?1 AND status <> 'open' AND call_id IS NULL AND +by_gm
           ORDER BY number DESC LIMIT ?2""",
        *(game.id, _CALLS_SEARCHED),
    )
    of_whole_game = (*game.acting_gms, *game.gm_ids)
    here = [row["caller_id"] for row in calls if row["home_id"] == place.home_id]
    # Any other caller may be the moderator of another channel, who is no GM in this one.
    elsewhere = [row["caller_id"] for row in calls if row["caller_id"] in of_whole_game]
    known = outbox.people([*here, *elsewhere, *of_whole_game], but=but)
    return (await members.reachable(turn, place, list(filter(game.is_present, known))))[:1]


async def seats_of(turn: Turn, guild_id: int, gm_ids: Sequence[int], first: int = 0) -> list[Seat]:
    known = await names.of(turn, guild_id, gm_ids)
    return [
        Seat(position=at, player_id=each, nickname=known.get(each, ""))
        for at, each in enumerate(gm_ids, first)
    ]
