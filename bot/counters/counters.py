"""A counter: finding one by its name or its group's, and what becomes of it when its game ends."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TypedDict, assert_never

from bot.core import events, text
from bot.core.errors import UserError
from bot.core.transaction import Actor, Transaction
from bot.db.sql import Columns
from bot.games import contexts, permissions
from bot.games.contexts import Context
from bot.games.games import Game, Located
from bot.ledger import Account

MAX_PER_GAME = 25
_NEARLY = 0.75  # as alike as Oger is to Ogre


class State(TypedDict):
    """A counter as an announcement tells of it."""

    name: str
    points: int
    total: int
    damage: int | None
    rating: int | None
    attack_rating: int | None
    note: str


@dataclass(frozen=True, kw_only=True)
class Counter:
    id: int
    game_id: int
    parent_id: int
    position: int
    name: str
    group_name: str  # "Goblin" for Goblin 2, and empty for one that stands alone
    points: int
    total_points: int
    damage: int | None
    hidden: bool  # whether its figures are the GMs' secret
    known: bool  # whether the table has heard its name
    thread_id: int | None = None  # set while only that private thread has
    rating: int | None = None  # of attacks on it
    attack_rating: int | None = None  # of its own attacks
    note: str = ""  # such as "prone". It has no effect
    left_over: bool = False  # whether it outlasted a fight that was ended

    def shows_in(self, channel_id: int) -> bool:
        return self.known and self.thread_id in (None, channel_id)

    def is_at_table(self, game: Game, place: Located) -> bool:
        """Whether those in a place know it. Other tables may share the server's own game."""
        is_theirs = game.is_named or self.parent_id == place.parent_id
        return is_theirs and self.shows_in(place.channel_id)

    def named_by(self, actor: Actor) -> "Counter":
        """The counter once a message has named it where the actor is."""
        is_public = not actor.private or (self.known and self.thread_id is None)
        return replace(self, known=True, thread_id=None if is_public else actor.channel_id)

    def damage_for(self, context: Context) -> int | None:
        """What it deals in someone's call. A player's own must not give a hidden figure away."""
        return None if self.hidden and not permissions.is_gm_of(context, self) else self.damage

    @property
    def stands(self) -> bool:
        return self.points > 0

    @property
    def account(self) -> Account:
        figures = self.points, self.total_points, self.hidden
        return Account(self.id, self.game_id, self.name, "points", *figures, on_sheet=False)

    @property
    def state(self) -> State:
        return State(
            name=self.name,
            points=self.points,
            total=self.total_points,
            damage=self.damage,
            rating=self.rating,
            attack_rating=self.attack_rating,
            note=self.note,
        )


COLUMNS = Columns("counters", Counter, types={"hidden": bool, "known": bool})


async def _select(tx: Transaction, where: str, *values: object) -> list[Counter]:
    sql = f"SELECT {COLUMNS.selected()} FROM counters WHERE {where} ORDER BY position"
    return [COLUMNS.read(row) for row in await tx.db.all(sql, *values)]


async def of_game(tx: Transaction, game_id: int) -> list[Counter]:
    return await _select(tx, "game_id = ? AND NOT removed", game_id)


async def by_ids(
    tx: Transaction, counter_ids: Sequence[int | None], *, removed_too: bool = False
) -> list[Counter]:
    if not any(counter_ids):
        return []
    return await _select(tx, "id IN ?" if removed_too else "id IN ? AND NOT removed", counter_ids)


async def usable(tx: Transaction, actor: Actor) -> list[Counter]:
    """The counters that someone may name: a GM those that they run, and a player their table's.

    A name that several channels use means this channel's counter, and never another's.
    """
    context = await contexts.of(tx, actor)
    is_player = not permissions.is_gm(context)
    found = [
        each
        for each in await of_game(tx, context.game.id)
        if permissions.is_gm_of(context, each)
        or (is_player and each.is_at_table(context.game, actor))
    ]
    if all(each.parent_id == actor.parent_id for each in found):
        return found
    parents: dict[str, set[int]] = {}
    for each in found:
        for name in _own_names(context.game, each):
            parents.setdefault(name, set()).add(each.parent_id)
    return [
        each
        for each in found
        if each.parent_id == actor.parent_id
        or all(len(parents[name]) == 1 for name in _own_names(context.game, each))
    ]


def _own_names(game: Game, counter: Counter) -> list[str]:
    """The keys that no other channel's counter should share. A named game's groups have many."""
    names = [counter.name, "" if game.is_named else counter.group_name]
    return [text.key(each) for each in names if each]


def numbered(name: str) -> tuple[str, int]:
    """The group and number that a name such as "Rat 2" reads as, or "" and 0."""
    parts = re.fullmatch(r"(.+) ([0-9]+)", name)
    return (parts[1], int(parts[2])) if parts else ("", 0)


def called(name: str, among: Iterable[Counter]) -> list[Counter]:
    """The counter of this name, or the members of this group."""
    sought = text.key(name)
    return [it for it in among if name and sought in (text.key(it.name), text.key(it.group_name))]


def refuse_unknown(name: str, usable: Sequence[Counter]) -> None:
    """Refuse a target that is no counter while others stand: misspelt, it would take no damage."""
    refuse_misspelt(name, usable)
    if not called(name, usable) and any(each.stands for each in usable):
        raise UserError(
            "This game has no counter called “{name}”. Pick one of those that `npc` suggests, "
            "add it with `/counter add`, or leave `npc` out.",
            name=name,
        )


def refuse_misspelt(name: str, usable: Sequence[Counter]) -> None:
    """Refuse a name that is no counter's, but is nearly one's or lists several."""
    if called(name, usable):
        return
    standing = [each for each in usable if each.stands]
    parts = [part for part in re.split(r"[,;&+/]| and ", name) if called(part.strip(), standing)]
    if len(parts) > 1:
        raise UserError(
            "`npc` takes one counter or group, and “{name}” is several. "
            "`/digits fight` takes them all, and `choose_target` offers several targets.",
            name=name,
        )
    known = {text.key(it): it for each in standing for it in (each.name, each.group_name) if it}
    for near in get_close_matches(text.key(name), known, n=1, cutoff=_NEARLY):
        raise UserError(
            "This game has no counter called “{name}”, so no points would move. Did you mean "
            "{near}? If not, add it with `/counter add`, or give it a name that is less alike.",
            name=name,
            near=known[near],
        )


async def suggest(
    tx: Transaction, actor: Actor, typed: str, *, groups: bool, fallen: bool
) -> list[str]:
    found = [each for each in await usable(tx, actor) if fallen or each.stands]
    names = (name for each in found for name in (each.group_name if groups else "", each.name))
    return text.suggestions(typed, dict.fromkeys(filter(None, names)))


async def make_known(tx: Transaction, actor: Actor, used: Iterable[Counter]) -> None:
    """Note that a message where the actor is has named these counters."""
    for each in used:
        if changes := COLUMNS.changes(each, each.named_by(actor)):
            await tx.db.update("counters", each.id, **changes)


async def remove(tx: Transaction, gone: Sequence[Counter]) -> None:
    """Take counters out of play. Their rows stay, since old results show their names."""
    if ids := [each.id for each in gone]:
        await tx.db.write("UPDATE counters SET removed = 1 WHERE id IN ?", ids)
        tx.note_changed(gone[0].game_id, ids)


async def on(tx: Transaction, event: events.Event) -> None:
    match event:
        case events.GameEnded(game_id):
            await remove(tx, await of_game(tx, game_id))
            await tx.db.write("DELETE FROM counter_kinds WHERE game_id = ?", game_id)
        case events.PlaceLost(guild_id, place_id):
            await _free_names(tx, guild_id, place_id)
        case (
            events.PauseChanged()
            | events.PlayerLeft()
            | events.PlayerExcused()
            | events.PlayerForgotten()
            | events.SheetsDeleted()
            | events.SheetsHandedOver()
            | events.SheetsReturned()
            | events.SheetsOrCountersChanged()
            | events.CharacterChoiceChanged()
            | events.PlaceMoved()
        ):
            pass  # a counter is nobody's, runs no clock, and moves with its place
        case _:
            assert_never(event)


async def _free_names(tx: Transaction, guild_id: int, place_id: int) -> None:
    """Remove the counters that showed only there. A named game may still be fighting its others.

    Those lose their channel, and then give way to a new counter of the same name.
    """
    its = "game_id IN (SELECT id FROM games WHERE guild_id = ?1) AND NOT removed"
    only_there = "thread_id = ?2 OR parent_id = ?2 AND (+game_id = ?1 OR thread_id NOT NULL)"
    for each in await _select(tx, f"{its} AND ({only_there})", guild_id, place_id):
        await remove(tx, [each])
    sql = f"UPDATE counters SET parent_id = 0 WHERE {its} AND parent_id = ?2"
    await tx.db.write(sql, guild_id, place_id)
