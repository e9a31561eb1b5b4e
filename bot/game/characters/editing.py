"""Making, changing and deleting sheets. Every change is announced with its before and after."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from bot.db.transaction import Row
from bot.game import outbox, servers, text
from bot.game.characters import deleted, roster
from bot.game.characters.sheet import (
    MOST_PER_PLAYER,
    MOST_PER_SERVER,
    MOST_WOUNDS,
    Character,
    Sheet,
)
from bot.game.owed import Kind
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn, new_id
from bot.game.wid import offers
from bot.rules.wid import Attribute

# Discord cannot send an empty option.
CLEAR = "-"


class SheetChange(TypedDict):
    by_id: int
    before: dict[str, Any] | None
    after: dict[str, Any] | None


@dataclass(frozen=True)
class Edit:
    """None leaves a line of the sheet as it is."""

    name: str | None = None
    player_id: int | None = None
    best: Attribute | None = None
    worst: Attribute | None = None
    expertise: str | None = None
    item: str | None = None
    second_item: str | None = None


async def create(turn: Turn, actor: Actor, edit: Edit) -> None:
    blank = Sheet(
        name="", player_id=actor.id, best=Attribute.ATHLETICISM, worst=Attribute.REASONING
    )
    sheet = Sheet.from_facts(blank.facts() | _changes(blank, edit))
    if sheet.player_id != actor.id and not await servers.is_gm(turn, actor, actor.home_id):
        raise Refusal("Only a GM can make a character for someone else. Leave out `player`.")
    await _require_free_name(turn, actor, sheet.name)
    await _require_room(turn, actor, sheet.player_id)
    await _require_room_in_server(turn, actor)
    (added,) = await add(turn, actor, sheet)
    await deleted.clear_strain(turn, added, actor.id)
    _announce(turn, actor, None, sheet)


async def change(turn: Turn, actor: Actor, name: str | None, edit: Edit) -> None:
    before = await roster.changeable(turn, actor, name)
    after = replace(before, **_changes(before, edit))
    if after == before:
        raise Refusal(
            "That would change nothing on {name}'s sheet. Fill in the options you want to change.",
            name=before.name,
        )
    if text.key(after.name) != text.key(before.name):
        await _require_free_name(turn, actor, after.name)
    if after.player_id != before.player_id:
        await _require_room(turn, actor, after.player_id)
    await _rewrite(turn, actor, before, after)


async def add_wound(turn: Turn, actor: Actor, name: str | None, typed: str) -> None:
    wound = text.required(text.WOUND_LIMIT, "A wound", typed)
    before = await roster.changeable(turn, actor, name)
    if len(before.wounds) >= MOST_WOUNDS:
        raise Refusal(
            f"A sheet holds at most {MOST_WOUNDS} wounds. Clear one with `/wid wound remove` first."
        )
    await _rewrite(turn, actor, before, replace(before, wounds=(*before.wounds, wound)))


async def remove_wound(turn: Turn, actor: Actor, name: str | None, typed: str) -> None:
    before = await roster.changeable(turn, actor, name)
    keys = [text.key(wound) for wound in before.wounds]
    if text.key(typed) not in keys:
        raise Refusal(
            "{name} has no wound called “{wound}”. `/character show` lists their wounds.",
            name=before.name,
            wound=text.shortened(text.one_line(typed), text.WOUND_LIMIT),
        )
    at = keys.index(text.key(typed))
    wounds = before.wounds[:at] + before.wounds[at + 1 :]
    await _rewrite(turn, actor, before, replace(before, wounds=wounds))


async def delete(turn: Turn, actor: Actor, character_id: int) -> Character:
    character = await roster.by_id(turn, character_id)
    if character is None or character.guild_id != actor.guild_id:
        raise Refusal("That character is already deleted. `/character list` shows who is left.")
    await roster.require_rights(turn, actor, character)
    await offers.lapse_from(turn, character.id)
    await deleted.remove(turn, [character.id])
    _announce(turn, actor, character, None)
    return character


async def add(turn: Turn, actor: Actor, *sheets: Sheet) -> list[Character]:
    """Store new sheets. A player's one new character is put in use here.

    Each has no strain, or else that of the deleted character whose results it takes back.
    """
    added = [
        Character(id=new_id(), guild_id=actor.guild_id, **replace(sheet, strain=0).facts())
        for sheet in sheets
    ]
    await servers.enrol(turn, actor.guild_id)
    added = await deleted.take_back(turn, actor.guild_id, added)
    rows = (
        _columns(each) | {"id": each.id, "guild_id": each.guild_id, "strain": each.strain}
        for each in added
    )
    await turn.db.insert("characters", *rows)
    counts = Counter(each.player_id for each in added)
    await roster.put_in_use(turn, actor, *(each for each in added if counts[each.player_id] == 1))
    return added


async def save(turn: Turn, before: Character, after: Sheet) -> None:
    """Store everything on a sheet but its strain, which is the ledger's to move."""
    await save_all(turn, [(before, after)])


async def save_all(turn: Turn, pairs: Sequence[tuple[Character, Sheet]]) -> None:
    """As `save`, for any number of sheets in the same few statements."""
    if not pairs:
        return
    rows = [_columns(after) | {"id": was.id, "guild_id": was.guild_id} for was, after in pairs]
    anew = ", ".join(f"{column} = excluded.{column}" for column in _columns(pairs[0][1]))
    await turn.db.insert("characters", *rows, then=f"ON CONFLICT (id) DO UPDATE SET {anew}")
    if handed := [was.id for was, after in pairs if after.player_id != was.player_id]:
        await turn.db.write(
            "DELETE FROM in_use WHERE character_id IN (SELECT value FROM json_each(?))",
            json.dumps(handed),
        )
        await offers.lapse_from(turn, *handed)


async def _rewrite(turn: Turn, actor: Actor, before: Character, after: Sheet) -> None:
    await save(turn, before, after)
    _announce(turn, actor, before, after)


def _columns(sheet: Sheet) -> Row:
    row = sheet.facts() | {"name_key": text.key(sheet.name), "wounds": json.dumps(sheet.wounds)}
    del row["strain"]
    return row


def _changes(sheet: Sheet, edit: Edit) -> dict[str, Any]:
    changes: dict[str, Any] = {"player_id": edit.player_id or sheet.player_id}
    changes["best"], changes["worst"] = _ranks(sheet, edit)
    if edit.name is not None:
        changes["name"] = text.required(text.NAME_LIMIT, "A name", edit.name)
    for line, what in (
        ("expertise", "An expertise"),
        ("item", "An item"),
        ("second_item", "An item"),
    ):
        if (typed := getattr(edit, line)) is not None:
            tidy = text.within(text.NAME_LIMIT, what, typed)
            changes[line] = "" if tidy == CLEAR else tidy
    return changes


def _ranks(sheet: Sheet, edit: Edit) -> tuple[Attribute, Attribute]:
    """Naming only the worst attribute as the best, or the reverse, swaps the two."""
    best = edit.best or (sheet.worst if edit.worst == sheet.best else sheet.best)
    worst = edit.worst or (sheet.best if edit.best == sheet.worst else sheet.worst)
    if best == worst:
        raise Refusal(f"`best` and `worst` can't both be {best}. Choose two different attributes.")
    return best, worst


async def _require_free_name(turn: Turn, actor: Actor, name: str) -> None:
    if taken := await roster.find(turn, actor.guild_id, name):
        raise Refusal(
            "This server already has a character called {name}. Choose another name.",
            name=taken.name,
        )


async def _require_room(turn: Turn, actor: Actor, player_id: int) -> None:
    if len(await roster.listed(turn, actor.guild_id, player_id)) >= MOST_PER_PLAYER:
        raise Refusal(
            f"A player can have at most {MOST_PER_PLAYER} characters in a server. "
            "Make room with `/character delete`."
        )


async def _require_room_in_server(turn: Turn, actor: Actor) -> None:
    held = await turn.db.count("SELECT count(*) FROM characters WHERE guild_id = ?", actor.guild_id)
    if held >= MOST_PER_SERVER:
        raise Refusal(
            f"A server can have at most {MOST_PER_SERVER:,} characters. "
            "Make room with `/character delete`."
        )


def sheet_change(actor: Actor, before: Sheet | None, after: Sheet | None) -> SheetChange:
    return SheetChange(
        by_id=actor.id,
        before=before.facts() if before else None,
        after=after.facts() if after else None,
    )


def _announce(turn: Turn, actor: Actor, before: Sheet | None, after: Sheet | None) -> None:
    others = [sheet.player_id for sheet in (before, after) if sheet and sheet.player_id != actor.id]
    outbox.announce(turn, Kind.SHEET, actor, sheet_change(actor, before, after), pings=others)
