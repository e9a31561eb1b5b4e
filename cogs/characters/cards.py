"""A character's sheet, and the changes made to it."""

from collections import Counter
from collections.abc import Callable, Mapping

from discord import ButtonStyle

from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Document, Message
from bot.game.characters import sheet_files
from bot.game.characters.editing import SheetChange
from bot.game.characters.hit_points import PointsChange
from bot.game.characters.ledger import Cause, Entry
from bot.game.characters.sheet import Character, Sheet
from bot.game.characters.strain import OpenSheet, StrainChange
from bot.game.owed import Kind
from bot.game.text import shortened
from bot.rules.wid import Attribute
from cogs.ui import points, strain, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, known_as, lines, mention, who


def sheet_card(shown: OpenSheet) -> Message:
    sheet = shown.character
    story = lines(
        " · ".join([f"📋 {who(sheet.name, sheet.player_id)}", *points.totals(sheet)]),
        strain.alert(sheet.name, sheet.strain, shown.strain_alert),
    )
    history = (
        ["", "**Last strain changes**", *(_entry(each, shown.names) for each in shown.latest)]
        if shown.latest
        else []
    )
    return Message(story, [*_sheet(sheet), *history], words.OPEN)


def _sheet(sheet: Sheet) -> list[str]:
    ranked = sorted(Attribute, key=sheet.rank)
    notes = (" (best)", "", " (worst)")
    ranks = [
        f"{each.title()}: rank **{sheet.rank(each)}**{note}"
        for each, note in zip(ranked, notes, strict=True)
    ]
    gear = [
        f"Expertise: {escape(sheet.expertise) or 'none'}",
        f"Items: {', '.join(map(escape, sheet.items)) or 'none'}",
    ]
    wounds = (
        ["", "**Wounds**", *(f"• {escape(each)}" for each in sheet.wounds)] if sheet.wounds else []
    )
    damage = [f"Damage: {sheet.damage}"] if sheet.damage else []
    if sheet.ranked:
        return [*ranks, *gear, *damage, *wounds]
    unranked = "-# No ranks for We're in Danger. `/character edit` adds them."
    return [*damage, *(gear if sheet.expertise or sheet.items else []), unranked, *wounds]


def _entry(entry: Entry, names: Mapping[int, str]) -> str:
    if entry.number:
        why = f"{entry.cause} #{entry.number}"
    elif entry.cause is Cause.IMPORT:
        why = "import"
    else:
        by = known_as(names.get(entry.by_id or 0, ""), entry.by_id)
        why = escape(shortened(entry.reason, 40)) or f"by {by}"
    return f"`{entry.delta:+}` {why} · <t:{entry.created_at}:R>"


def sheets_of(change: SheetChange) -> tuple[Sheet | None, Sheet | None]:
    before, after = (
        Sheet.from_facts(facts) if facts else None for facts in (change["before"], change["after"])
    )
    return before, after


def sheet_change(change: SheetChange) -> Message:
    by = mention(change["by_id"])
    before, after = sheets_of(change)
    sheet = after or before
    assert sheet is not None
    whose = (
        bold(sheet.name) if sheet.player_id == change["by_id"] else who(sheet.name, sheet.player_id)
    )
    if before and after:
        return Message(lines(f"📋 {by} changed {whose}.", *differences(before, after, escape)))
    if after:
        kept = [points.of_sheet(after)] if after.total_points else []
        return Message(f"📋 {by} made {whose}.", [*kept, *_sheet(after)], words.GOOD)
    return Message(
        f"📋 {by} deleted {whose}. `/character import` brings them back from their file.",
        document=_file(sheet),
    )


def handed_back(sheet: Sheet) -> Message:
    return Message(f"{bold(sheet.name)} is deleted. Here is your copy.", document=_file(sheet))


def _file(sheet: Sheet) -> Document:
    return Document("character.csv", sheet_files.write([sheet]))


def differences(before: Sheet, after: Sheet, shown: Callable[[str], str]) -> list[str]:
    """Each line that differs, as "Item: Rope → Torch". `shown` is applied to players' text."""

    def lines_of(sheet: Sheet) -> dict[str, str]:
        return {
            "Name": shown(sheet.name),
            "Player": mention(sheet.player_id),
            **{
                each.title(): f"rank {sheet.rank(each)}" if sheet.ranked else "none"
                for each in Attribute
            },
            "Expertise": shown(sheet.expertise) or "none",
            "Item": shown(sheet.item) or "none",
            "Second item": shown(sheet.second_item) or "none",
            "Strain": str(sheet.strain),
            "Points": f"{sheet.points}/{sheet.total_points}" if sheet.total_points else "none",
            "Damage": str(sheet.damage or "none"),
        }

    had, has = Counter(before.wounds), Counter(after.wounds)
    return [
        *words.changed(lines_of(before), lines_of(after)),
        *(f"New wound: {shown(wound)}" for wound in (has - had).elements()),
        *(f"Wound removed: {shown(wound)}" for wound in (had - has).elements()),
    ]


def strain_change(change: StrainChange) -> Message:
    return _adjustment(
        "💢", "Strain has", strain.shifts(change["shifts"], change["strain_alert"]), change
    )


def points_change(change: PointsChange) -> Message:
    shifts = [points.shift(name, toll) for name, toll in change["tolls"].items()]
    return _adjustment("❤️", "Points have", shifts, change)


def _adjustment(
    mark: str, what: str, shifts: list[str], change: StrainChange | PointsChange
) -> Message:
    by = f"-# By {mention(change['by_id'])}"
    if change["told"]:
        by += f", for {words.mentions(change['told'])}"
    whole = lines(f"{mark} {shifts[0]}", *shifts[1:], by)
    if len(whole) <= words.STORY_LIMIT:
        return Message(whole, words.quoted(change["reason"]), words.OVER)
    summary = lines(f"{mark} {what} changed for {len(shifts)} characters.", by)
    return Message(summary, [*words.quoted(change["reason"]), *shifts], words.OVER)


def chosen_here(character: Character) -> Message:
    return Message(f"You now play {bold(character.name)} here. Use your command again.")


def now_playing(chosen: Character, here: Character, *, everywhere: bool) -> str:
    if not everywhere:
        return f"You now play {bold(chosen.name)} here."
    default = f"{bold(chosen.name)} is now your default in this server."
    if here.id == chosen.id:
        return default
    return f"{default} Here you still play {bold(here.name)}; to switch, leave out `everywhere`."


def really_delete(character: Character) -> Message:
    buttons = [
        Button("Delete", Route.DELETE.id(character.id), ButtonStyle.danger),
        Button("Keep", Route.DISMISS.id()),
    ]
    return Message(
        f"Delete {who(character.name, character.player_id)}? I'll post the sheet here as a file, "
        "and their past results stay in the log.",
        rows=[buttons],
    )


CARDS: Cards = {
    Kind.SHEET: Card(sheet_change),
    Kind.STRAIN: Card(strain_change),
    Kind.POINTS: Card(points_change),
}
