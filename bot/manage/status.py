"""A game on one screen: its GMs, party, counters, and what is open."""

from dataclasses import dataclass, replace

from bot.characters import roster
from bot.characters.sheet import Character
from bot.core import outbox
from bot.core.transaction import Actor, Transaction
from bot.counters import counters
from bot.counters.counters import Counter
from bot.games import contexts, parties, permissions
from bot.games.games import Game, Visibility
from bot.rounds import rounds
from bot.waiting.listing import Wait

MAX_PLAYERS = 12
MAX_OPEN = 6


@dataclass(frozen=True)
class Player:
    id: int
    character: Character | None
    back_at: int | None  # if they are away for a set time


@dataclass(frozen=True)
class GameStatus:
    game: Game
    paused: bool  # whether its pause holds this place
    party: list[Player]
    party_size: int
    counters: list[Counter]  # those known, with the figures of any that are not `hidden`
    secrets: list[Counter]  # those whose figures only this reader is shown
    waits: list[Wait]
    open_count: int
    names: dict[int, str]
    reader_is_in: bool | None  # None when it is for everyone to read
    reader_runs: frozenset[int]  # the counters whose damage and ratings they see


async def read(
    tx: Transaction, actor: Actor, visibility: Visibility, *, public: bool
) -> GameStatus:
    context = await contexts.of(tx, actor)
    game = context.game
    party = await parties.of_game(tx, context)
    shown = sorted(party, key=lambda each: each != actor.id or len(party) <= MAX_PLAYERS)
    # Tables that share the server's own game may play in channels that are closed to each other.
    kept = [
        each
        for each in await counters.of_game(tx, game.id)
        if game.is_named or each.parent_id in visibility.parent_ids
    ]
    runs = [each for each in kept if not public and permissions.is_gm_of(context, each)]
    secrets = [each for each in runs if each.hidden]
    waiting = [each for each in await rounds.open_in(tx, game.id) if visibility.reaches(each)]
    waits = [Wait(each, False, await outbox.card_id(tx, each.id)) for each in waiting[:MAX_OPEN]]
    return GameStatus(
        game=game,
        paused=game.is_paused_in(actor.parent_id),
        party=await _players(tx, actor, game, shown[:MAX_PLAYERS]),
        party_size=len(party),
        counters=[each for each in kept if each.shows_in(actor.channel_id) and each not in secrets],
        secrets=secrets,
        waits=waits,
        open_count=len(waiting),
        names=await contexts.names_of(tx, game.guild_id, [*game.gm_ids, *shown[:MAX_PLAYERS]]),
        reader_is_in=None if public else actor.id in party,
        reader_runs=frozenset(each.id for each in runs),
    )


async def _players(
    tx: Transaction, actor: Actor, game: Game, player_ids: list[int]
) -> list[Player]:
    # Whom they play here or, failing that, in the game: no place's choice reaches place 0.
    playing = await roster.playing_in_game(
        tx, replace(actor, game_id=game.id, channel_id=0, parent_id=0), player_ids
    )
    playing |= await roster.playing_in_game(tx, actor, player_ids)
    sql = "SELECT player_id, back_at FROM members WHERE game_id = ? AND player_id IN ?"
    back = {row["player_id"]: row["back_at"] for row in await tx.db.all(sql, game.id, player_ids)}
    return [Player(each, playing.get(each), back.get(each)) for each in player_ids]
