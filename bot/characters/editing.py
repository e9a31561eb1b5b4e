"""Making, changing and deleting sheets. Every change is announced with its before and after."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, TypedDict

from bot import ledger
from bot.characters import deleted, rights, roster, wounds
from bot.characters.sheet import MAX_PER_PLAYER, MAX_PER_SERVER, MAX_WOUNDS, Character, Sheet
from bot.core import events, outbox, text
from bot.core.errors import UserError
from bot.core.messages import MessageKind
from bot.core.transaction import Actor, Transaction, new_id
from bot.db.sql import Row
from bot.games import contexts, members, permissions, servers
from bot.i18n import N_, tr
from bot.ledger import Cause, Move, Operation
from bot.rules.wid import Attribute

# Discord cannot send an empty option.
CLEAR = "-"
_NEXT_GIVEN = "SELECT coalesce(max(given), 0) + 1 FROM characters WHERE guild_id = ?"
# What a round's card may show of a sheet, besides the totals that the ledger reports.
_on_cards = attrgetter("name", "damage", "total_points", "companion")
_role = attrgetter("player_id", "companion")
_points = attrgetter("points", "total_points")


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
    total_points: int | None = None
    damage: int | None = None
    companion: bool | None = None


async def create(tx: Transaction, actor: Actor, edit: Edit) -> tuple[Character, Character] | None:
    """Make a character. If they replace the one whom the actor plays here, return old and new."""
    blank = Sheet.blank(actor.id)
    sheet = replace(blank, **_changes(blank, edit))
    context, is_own = await contexts.of(tx, actor), sheet.player_id == actor.id
    if not is_own:
        permissions.require_gm(
            context, "Only a GM can make a character for someone else. Leave out `player`."
        )
    await _require_free_name(tx, actor, sheet.name)
    await _require_room(tx, actor, sheet.player_id)
    held = await tx.db.count("SELECT count(*) FROM characters WHERE guild_id = ?", actor.guild_id)
    if held >= MAX_PER_SERVER:
        raise UserError(
            "A server can have at most {most:,} characters. Make room with `/character delete`.",
            most=MAX_PER_SERVER,
        )
    # The announcement comes first, since a call's card may be posted afresh to name the sheet.
    await announce(tx, actor, None, sheet)
    (added,) = await add(tx, actor, sheet, chosen=is_own)
    if added.strain:  # a sheet that is made by hand starts at 0, whatever strain it took back
        cleared = Move(added.account("strain"), Operation.SET, 0, Cause.BY_HAND, by_id=actor.id)
        await ledger.record(tx, cleared)
    await contexts.note_names(tx, actor)
    former = context.playing if is_own and not sheet.companion else None
    if former is None or permissions.merely_keeps(context, former):
        return None
    return (former, added) if roster.may_act_in(context.game, former) else None


async def change(tx: Transaction, actor: Actor, name: str | None, edit: Edit) -> None:
    before = await rights.changeable(tx, actor, name)
    after = replace(before, **_changes(before, edit))
    if after == before:
        raise UserError(
            "That would change nothing on {name}'s sheet. Fill in the options you want to change.",
            name=before.name,
        )
    if text.key(after.name) != text.key(before.name):
        await _require_free_name(tx, actor, after.name)
    if after.player_id != before.player_id:
        await rights.require_disposal(tx, actor, before)
        await _require_room(tx, actor, after.player_id)
        await contexts.note_names(tx, actor)
    await _rewrite(tx, actor, before, after)


async def add_wound(tx: Transaction, actor: Actor, name: str | None, typed: str) -> None:
    wound = text.required(text.WOUND_LIMIT, N_("A wound"), typed)
    before = await rights.changeable(tx, actor, name)
    if len(before.wounds) >= MAX_WOUNDS:
        raise UserError(
            "A sheet holds at most {most} wounds. Clear one with `/wid wound remove` first.",
            most=MAX_WOUNDS,
        )
    await _rewrite(tx, actor, before, replace(before, wounds=(*before.wounds, wound)))


async def remove_wound(tx: Transaction, actor: Actor, name: str | None, typed: str) -> None:
    name, typed = await wounds.find(tx, actor, name, typed)
    before = await rights.changeable(tx, actor, name)
    keys = [text.key(wound) for wound in before.wounds]
    if text.key(typed) not in keys:
        raise UserError(
            "{name} has no wound called “{wound}”. `/character show` lists their wounds.",
            name=before.name,
            wound=text.shortened(text.one_line(typed), text.WOUND_LIMIT),
        )
    at = keys.index(text.key(typed))
    left = before.wounds[:at] + before.wounds[at + 1 :]
    await _rewrite(tx, actor, before, replace(before, wounds=left))


async def add(
    tx: Transaction, actor: Actor, *sheets: Sheet, chosen: bool = False
) -> list[Character]:
    """Store new sheets in this game. Unless `chosen` by its player, none takes another's place.

    Each has no strain, or else that of the deleted character whose results it takes back.
    """
    if not sheets:
        return []
    await servers.ensure_row(tx, actor.guild_id)
    game = await roster.game_at(tx, actor)
    with_sheets = set() if chosen else await members.with_sheets(tx, game)
    given = 0 if chosen else await tx.db.count(_NEXT_GIVEN, actor.guild_id)
    # Ids in a run share a few pages of each index, where 2,000 random ones would rewrite 2,000.
    unstrained: dict[str, Any] = {"guild_id": actor.guild_id, "strain": 0}
    added = [
        Character(id=character_id, **sheet.facts() | unstrained)
        for character_id, sheet in enumerate(sheets, start=new_id() // 2 + 1)
    ]
    fresh = {each.id for each in added}
    added = await deleted.take_back(tx, actor.guild_id, added)
    rows = (
        _columns(each)
        | {"id": each.id, "guild_id": each.guild_id, "strain": each.strain, "given": given}
        for each in added
    )
    await tx.db.insert("characters", *rows)
    had = await deleted.restore(tx, [each.id for each in added if each.id not in fresh])
    # One that comes back with the points that it had goes on with its ledger, for voids to reach.
    differing = (each for each in added if each.points != had.get(each.id, each.points))
    await ledger.record(tx, *(_set_points(replace(it, points=had[it.id]), it) for it in differing))
    await members.bring_in(tx, game, actor.parent_id, added)
    if had:
        tx.note_changed(game.id, had)
        await tx.emit(events.SheetsReturned(list(had)))
    counts = Counter(
        it.player_id for it in added if not it.companion and it.player_id not in with_sheets
    )
    await roster.put_in_use(tx, actor, *(each for each in added if counts[each.player_id] == 1))
    await roster.choice_changed(tx, actor.guild_id, (each.player_id for each in added))
    return added


async def save(tx: Transaction, pairs: Sequence[tuple[Character, Sheet]]) -> None:
    """Store new lines on sheets. Their strain is left alone, since that is the ledger's to move."""
    if not pairs:
        return
    guild_id = pairs[0][0].guild_id
    rows = [_columns(after) | {"id": was.id, "guild_id": guild_id} for was, after in pairs]
    anew = ", ".join(f"{column} = excluded.{column}" for column in _columns(pairs[0][1]))
    await tx.db.insert("characters", *rows, then=f"ON CONFLICT (id) DO UPDATE SET {anew}")
    await ledger.record(
        tx, *(_set_points(was, now) for was, now in pairs if _points(was) != _points(now))
    )
    tx.note_changed(guild_id, (was.id for was, now in pairs if _on_cards(was) != _on_cards(now)))
    if handed := [was.id for was, now in pairs if was.player_id != now.player_id]:
        await _hand_over(tx, guild_id, handed)
    if moved := [pair for pair in pairs if _role(pair[0]) != _role(pair[1])]:
        ids = [was.id for was, _ in moved]
        await tx.db.write("DELETE FROM in_use WHERE character_id IN ?", ids)
        await roster.choice_changed(tx, guild_id, (it.player_id for pair in moved for it in pair))


def _set_points(before: Character, after: Sheet) -> Move:
    """The entry for points that were written anew. No void reaches back past it."""
    account = replace(before, total_points=after.total_points).account("points")
    return Move(account, Operation.SET, after.points, Cause.BY_HAND)


async def _hand_over(tx: Transaction, guild_id: int, character_ids: list[int]) -> None:
    """End what the former players had going with these sheets, which are stored as handed over."""
    given = await tx.db.count(_NEXT_GIVEN, guild_id)
    await tx.db.write("UPDATE characters SET given = ? WHERE id IN ?", given, character_ids)
    await members.welcome_holders(tx, character_ids)
    await tx.emit(events.SheetsHandedOver(character_ids))


async def _rewrite(tx: Transaction, actor: Actor, before: Character, after: Sheet) -> None:
    await announce(tx, actor, before, after)
    await save(tx, [(before, after)])


def _columns(sheet: Sheet) -> Row:
    row = sheet.facts() | {"name_key": text.key(sheet.name), "wounds": json.dumps(sheet.wounds)}
    del row["strain"]
    return row


def changes_nothing(sheet: Sheet, edit: Edit) -> bool:
    return replace(sheet, **_changes(sheet, edit)) == sheet


def _changes(sheet: Sheet, edit: Edit) -> dict[str, Any]:
    changes: dict[str, Any] = {"player_id": edit.player_id or sheet.player_id}
    if edit.best or edit.worst:
        changes |= {"ranked": True}
        changes["best"], changes["worst"] = _ranks(sheet, edit)
    if edit.total_points is not None:
        changes["total_points"] = edit.total_points
        changes["points"] = sheet.points_out_of(edit.total_points)
    for line in ("damage", "companion"):
        if (given := getattr(edit, line)) is not None:
            changes[line] = given
    if edit.name is not None:
        changes["name"] = text.required(text.NAME_LIMIT, N_("A name"), edit.name)
    for line in ("expertise", "item", "second_item"):
        if (typed := getattr(edit, line)) is not None:
            what = N_("An expertise") if line == "expertise" else N_("An item")
            tidy = text.within(text.NAME_LIMIT, what, typed)
            changes[line] = "" if tidy == CLEAR else tidy
    return changes


def _ranks(sheet: Sheet, edit: Edit) -> tuple[Attribute, Attribute]:
    """Naming only the worst attribute as the best, or the reverse, swaps the two."""
    if not sheet.ranked and not (edit.best and edit.worst):
        raise UserError(
            "{name} has no ranks yet, so give both `best` and `worst`.",
            name=sheet.name or text.shortened(text.one_line(edit.name or "")),
        )
    best = edit.best or (sheet.worst if edit.worst == sheet.best else sheet.best)
    worst = edit.worst or (sheet.best if edit.best == sheet.worst else sheet.worst)
    if best == worst:
        raise UserError(
            "`best` and `worst` can't both be {attribute}. Choose two different attributes.",
            attribute=tr(best.value),
        )
    return best, worst


async def _require_free_name(tx: Transaction, actor: Actor, name: str) -> None:
    if taken := await roster.find(tx, actor.guild_id, name):
        raise UserError(
            "This server already has a character called {name}. Choose another name.",
            name=taken.name,
        )


async def _require_room(tx: Transaction, actor: Actor, player_id: int) -> None:
    if len(await roster.listed(tx, actor.guild_id, player_id)) >= MAX_PER_PLAYER:
        raise UserError(
            "A player can have at most {most} characters in a server. "
            "Make room with `/character delete`.",
            most=MAX_PER_PLAYER,
        )


def sheet_change(actor: Actor, before: Sheet | None, after: Sheet | None) -> SheetChange:
    return SheetChange(
        by_id=actor.id,
        before=before.facts() if before else None,
        after=after.facts() if after else None,
    )


async def announce(
    tx: Transaction, actor: Actor, before: Sheet | None, after: Sheet | None
) -> None:
    others = [sheet.player_id for sheet in (before, after) if sheet and sheet.player_id != actor.id]
    told = await members.reachable(tx, actor, others)
    outbox.announce(tx, MessageKind.SHEET, actor, sheet_change(actor, before, after), pings=told)
