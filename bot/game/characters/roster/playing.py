"""Whom a player plays in a place, and the question to ask when that is not clear."""

from collections.abc import Iterable
from typing import Protocol

from bot.game import permissions, scopes, text
from bot.game.characters.roster.finding import listed, named
from bot.game.characters.sheet import Character
from bot.game.characters.stored import COLUMNS, who_plays
from bot.game.games import game as games
from bot.game.games.game import Game
from bot.game.outbox import Place
from bot.game.refusal import Mention, Refusal
from bot.game.turn import Actor, Turn


class Venue(Place, Protocol):
    @property
    def home_id(self) -> int: ...


class WhichCharacter(Refusal):
    """Asks who plays here: the player has several characters, or theirs is not in this game.

    `outsider` is the one that would have acted, had it been in the `game` of that name.
    """

    def __init__(
        self, characters: list[Character], *, outsider: Character | None = None, game: str = ""
    ) -> None:
        if outsider:
            super().__init__(
                "{name} isn't in {game} yet. `/character use` brings them in.",
                name=outsider.name,
                game=game,
            )
        else:
            super().__init__(
                "Which character? You have {names}. "
                "Pick one for this channel with `/character use`, and try again.",
                names=text.shortened(", ".join(each.name for each in characters), 300),
            )
        self.characters, self.outsider, self.game = characters, outsider, game


async def game_at(turn: Turn, venue: Venue) -> Game:
    """The game that someone is acting in, or that a prompt belongs to."""
    if isinstance(venue, Actor):
        return (await scopes.of(turn, venue)).game
    return await games.by_id(turn, getattr(venue, "game_id", venue.guild_id))


async def in_play(turn: Turn, venue: Venue, player_ids: Iterable[int]) -> dict[int, Character]:
    """Who each player plays here. Anyone without one clear character is left out."""
    rows = await turn.db.all(
        f"""SELECT {COLUMNS.selected()} FROM json_each(?4) AS player
            JOIN characters ON characters.id = {who_plays("player.value", "?5")}""",
        venue.guild_id,
        venue.channel_id,
        venue.home_id,
        list(player_ids),
        (await game_at(turn, venue)).id,
    )
    return {row["player_id"]: COLUMNS.read(row) for row in rows}


async def cast(turn: Turn, venue: Venue, player_ids: Iterable[int]) -> dict[int, Character]:
    """As `in_play`, less any sheet that its player has yet to bring into this game."""
    game, playing = await game_at(turn, venue), await in_play(turn, venue, player_ids)
    return {player_id: each for player_id, each in playing.items() if may_act_in(game, each)}


def may_act_in(game: Game, character: Character) -> bool:
    return not game.is_named or character.is_in(game.id)


async def require_in_game(
    turn: Turn, actor: Actor, character: Character, *, named: bool = False
) -> None:
    """Ask before a sheet acts in a named game that it is not in. Unless `named`, offer others."""
    game = await game_at(turn, actor)
    if may_act_in(game, character):
        return
    if character.player_id != actor.id:
        raise Refusal(
            "{name} isn't in {game}, and only {player} can bring them in, with `/character use`.",
            name=character.name,
            game=game.name,
            player=Mention(character.player_id),
        )
    choices = [character] if named else await listed(turn, actor.guild_id, actor.id)
    raise WhichCharacter(choices, outsider=character, game=game.name)


async def acting(turn: Turn, actor: Actor, name: str | None) -> Character:
    """The character named, else the one the actor plays here. It never guesses."""
    if name is not None:
        return await named(turn, actor.guild_id, name)
    if character := (await scopes.of(turn, actor)).playing:
        return character
    if several := await listed(turn, actor.guild_id, actor.id):
        raise WhichCharacter(several)
    if permissions.is_gm(await scopes.of(turn, actor)):
        raise Refusal(
            "You have no character in this server yet. "
            "Name a player's in `character`, or make your own with `/character create`."
        )
    raise Refusal(
        "You have no character in this server yet. "
        "Make one with `/character create` or, for DIGITS alone, `/digits character`."
    )


async def own(turn: Turn, actor: Actor, name: str | None) -> Character:
    character = await acting(turn, actor, name)
    if character.player_id != actor.id:
        raise Refusal(
            "{name} is {player}'s character. Choose one of your own.",
            name=character.name,
            player=Mention(character.player_id),
        )
    return character
