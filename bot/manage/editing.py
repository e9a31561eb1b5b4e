"""Starting a game, and changing its name, places, GMs, party and settings."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, TypedDict

from bot.characters import roster
from bot.core import outbox, text
from bot.core.errors import Mention, UserError
from bot.core.messages import MessageKind
from bot.core.outbox import About
from bot.core.transaction import Actor, Transaction, new_id
from bot.games import contexts, games, members, permissions, servers
from bot.games.contexts import Context
from bot.games.games import Game
from bot.games.servers import SettingsChange
from bot.i18n import N_
from bot.manage import joining, places
from bot.manage.places import Held, Place
from bot.rounds import rounds

MAX_PER_SERVER = 1000
MAX_PER_THREAD_OWNER = 10
MAX_GMS = 10


@dataclass(frozen=True)
class Edit:
    """None leaves that as it is."""

    name: str | None = None
    add_place: Place | None = None
    remove_place: int | None = None
    add_gm: int | None = None
    remove_gm: int | None = None
    remove_player: int | None = None


class GameChange(TypedDict, total=False):
    """The announcement of an edit. It has `by_id`, `game`, and whatever changed."""

    by_id: int
    game: str
    former_name: str
    add_place: Held
    remove_place: Held
    add_gm: int
    remove_gm: int
    remove_player: int


@dataclass(frozen=True)
class Overview:
    """What a game's card shows."""

    game: Game
    places: list[Held]


@dataclass(frozen=True)
class Stray:
    """A thread that its owner may have meant to be part of one of these games."""

    game_names: list[str]
    may_add: bool


async def overview(tx: Transaction, game_id: int | None) -> Overview | None:
    game = await games.find(tx, "games.id = ?", game_id)
    return Overview(game, await places.of_game(tx, game.id)) if game else None


async def start(tx: Transaction, actor: Actor, name: str, place: Place) -> None:
    """Start a game in a place, or add the place to the actor's own game of that name."""
    name = text.required(text.NAME_LIMIT, N_("A game's name"), name)
    taken = await _named(tx, actor, name)
    if taken and permissions.runs(await contexts.of(tx, actor), taken.id):
        await _apply(tx, actor, taken, Edit(add_place=place))
        return
    there = await places.require_claim(tx, place)
    _require_free(taken)
    as_owner = not permissions.is_gm(there)
    await _require_room(tx, actor, as_owner=as_owner)
    game = Game(id=new_id(), guild_id=actor.guild_id, name=name)
    outbox.post_card(tx, MessageKind.GAME, About(game.id, actor.guild_id, actor.channel_id))
    await servers.ensure_row(tx, actor.guild_id)
    row = {"id": game.id, "guild_id": game.guild_id, "name": name, "name_key": text.key(name)}
    await tx.db.insert("games", row | {"founder_id": actor.id if as_owner else None})
    await places.add(tx, game, place)
    await members.mark(tx, game, actor.id, is_gm=True)
    await contexts.note_names(tx, actor)


async def stray(tx: Transaction, actor: Actor) -> Stray | None:
    """Whether this thread is in no game, though the actor runs one in its channel."""
    context = await contexts.of(tx, actor)
    if context.game.is_named:
        return None
    rows = await tx.db.all(
        """SELECT name FROM members JOIN games ON games.id = game_id
           WHERE player_id = ?1 AND is_gm = 1
             AND EXISTS (SELECT 1 FROM places WHERE game_id = games.id AND +parent_id = ?2)
           LIMIT 3""",
        actor.id,
        actor.parent_id,
    )
    found = [row["name"] for row in rows]
    return Stray(found, permissions.may_claim_place(context)) if found else None


async def borrowed(tx: Transaction, actor: Actor, player_ids: Sequence[int]) -> dict[str, str]:
    """The named games' characters that a call in this place, which is in none, would use.

    Each name comes with that of its game, and only the first time. One who was chosen here is
    left out.
    """
    if (await contexts.of(tx, actor)).game.is_named:
        return {}
    playing = await roster.in_play(tx, actor, player_ids)
    sheets = {each.id: each for each in playing.values() if each.named_game_ids}
    if not sheets:
        return {}
    rows = await tx.db.write(
        """INSERT OR IGNORE INTO borrowed_sheets (character_id, post_id)
           SELECT value, ?2 FROM json_each(?1) WHERE NOT EXISTS (
               SELECT 1 FROM in_use WHERE character_id = value AND +place_id = ?2)
           RETURNING character_id""",
        list(sheets),
        actor.channel_id,
    )
    new = [sheets[row["character_id"]] for row in rows]
    return {each.name: (await games.by_id(tx, min(each.named_game_ids))).name for each in new}


async def edit(tx: Transaction, actor: Actor, change: Edit) -> None:
    context = await contexts.of(tx, actor)
    if change == Edit():
        raise UserError("Fill in what you want to change. `/game status` shows the game as it is.")
    _require_rights(context, change)
    await _apply(tx, actor, context.game, change)


def _require_rights(context: Context, change: Edit) -> None:
    if not permissions.runs(context, context.game.id):
        raise permissions.only_a_gm(context, "Only a GM of this whole game can change it.")
    if (change.add_gm or change.remove_gm) and not permissions.may_appoint(context):
        raise UserError(
            "Outside a named game, changing the GMs needs the Manage Server permission."
        )
    if not context.game.is_named and (change.name or change.add_place or change.remove_place):
        raise UserError(
            "This place is in the server's own game, which has no name or places of its own. "
            "`/game start` starts a named one."
        )


async def _apply(tx: Transaction, actor: Actor, game: Game, change: Edit) -> None:
    # The announcement is queued first, so that it is the answer, and filled in as the edit goes.
    facts = GameChange(by_id=actor.id, game=game.name)
    outbox.announce(tx, MessageKind.GAME_CHANGE, replace(actor, game_id=game.id), facts)
    if change.name is not None:
        facts["former_name"] = game.name
        facts["game"] = await _rename(tx, actor, game, change.name)
    if change.add_place:
        facts["add_place"] = await places.add(tx, game, change.add_place)
    if change.remove_place:
        facts["remove_place"] = await places.remove(tx, game, change.remove_place)
    if change.remove_gm:
        await _dismiss(tx, game, change.remove_gm)
        facts["remove_gm"] = change.remove_gm
    if change.add_gm:
        await _appoint(tx, await games.by_id(tx, game.id), change.add_gm)
        facts["add_gm"] = change.add_gm
    if change.remove_player:
        await _remove_player(tx, game, change.remove_player)
        facts["remove_player"] = change.remove_player
    tx.mark_stale(game.id, game.pause_id)
    await contexts.note_names(tx, actor)


async def _named(tx: Transaction, actor: Actor, name: str) -> Game | None:
    return await games.find(tx, "guild_id = ? AND name_key = ?", actor.guild_id, text.key(name))


def _require_free(taken: Game | None) -> None:
    if taken:
        raise UserError(
            "This server already has a game called {name}. Choose another name.", name=taken.name
        )


async def _require_room(tx: Transaction, actor: Actor, *, as_owner: bool) -> None:
    (held,) = await tx.db.all(
        """SELECT count(*) AS in_all, count(nullif(founder_id = ?, 0)) AS theirs FROM games
           WHERE guild_id = ? AND name_key NOT NULL""",
        actor.id,
        actor.guild_id,
    )
    if held["in_all"] >= MAX_PER_SERVER:
        raise UserError(
            "A server can have at most {most:,} games. Make room with `/game end`.",
            most=MAX_PER_SERVER,
        )
    if as_owner and held["theirs"] >= MAX_PER_THREAD_OWNER:
        sql = "SELECT name FROM games WHERE founder_id = ? AND +guild_id = ? ORDER BY +name_key"
        raise UserError(
            "You can start at most {most} games in threads of your own. "
            "Finish one with `/game end`, or add this thread to one by giving its name: {names}.",
            most=MAX_PER_THREAD_OWNER,
            names=", ".join(row["name"] for row in await tx.db.all(sql, actor.id, actor.guild_id)),
        )


async def _rename(tx: Transaction, actor: Actor, game: Game, typed: str) -> str:
    name = text.required(text.NAME_LIMIT, N_("A game's name"), typed)
    if name == game.name:
        raise UserError("That is already this game's name. Give another, or leave `name` out.")
    if text.key(name) != text.key(game.name):
        _require_free(await _named(tx, actor, name))
    await tx.db.update("games", game.id, name=name, name_key=text.key(name))
    tx.mark_stale(*(each.id for each in await rounds.open_in(tx, game.id)), dms=True)
    return name


async def _appoint(tx: Transaction, game: Game, user_id: int) -> None:
    if user_id in game.gm_ids:
        raise UserError(
            "{user} is already a GM of this game. Choose someone else.", user=Mention(user_id)
        )
    if len(game.gm_ids) >= MAX_GMS:
        raise UserError(
            "A game can have at most {most} GMs. Make room with `/game edit remove_gm`.",
            most=MAX_GMS,
        )
    await members.mark(tx, game, user_id, is_gm=True)


async def _dismiss(tx: Transaction, game: Game, user_id: int) -> None:
    if user_id not in game.gm_ids:
        raise UserError(
            "{user} was not added as a GM of this game. One who is a GM by a role or permission "
            "loses that in Discord's own settings.",
            user=Mention(user_id),
        )
    plays = user_id in await members.party(tx, game)
    await members.mark(tx, game, user_id, is_gm=False, gone=not plays)


async def _remove_player(tx: Transaction, game: Game, player_id: int) -> None:
    is_called = await rounds.awaiting_in(tx, player_id, game.id)
    if not is_called and player_id not in await members.party(tx, game):
        raise UserError(
            "{player} isn't in this game's party. `/game status` shows who is.",
            player=Mention(player_id),
        )
    await joining.remove(tx, game, player_id)


async def change_settings(
    tx: Transaction, actor: Actor, changes: dict[str, Any], *, reset: bool = False
) -> None:
    """`reset` first makes every one of a game's settings follow the server's again."""
    context = await contexts.of(tx, actor)
    game, own = context.game, dict(changes)
    if not game.is_named:
        if reset:
            raise UserError("`reset` is for a named game, whose settings can follow the server's.")
        await servers.change(tx, actor, changes)
        return
    if "gm_role_id" in own:
        if not permissions.may_set_up_server(actor):
            raise UserError(
                "`gm_role` is the whole server's, and needs the Manage Server permission. Leave it "
                "out. `/game edit add_gm` adds a GM to this game."
            )
        await servers.change(tx, actor, {"gm_role_id": own.pop("gm_role_id")})
    if own or reset:
        permissions.require_gm(context, "Only a GM can change this game's settings.")
        after = replace(game, own_settings=own if reset else game.own_settings | own)
        await tx.db.update("games", game.id, own_settings=json.dumps(after.own_settings))
        facts = SettingsChange(
            by_id=actor.id,
            before=asdict(game.settings),
            after=asdict(after.settings),
            game=game.name,
        )
        outbox.announce(tx, MessageKind.SETTINGS, actor, facts)
