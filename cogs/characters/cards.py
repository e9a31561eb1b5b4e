"""A character's sheet, and the changes made to it."""

from collections import Counter
from collections.abc import Callable, Mapping

from discord import ButtonStyle

from bot.characters import sheet_files
from bot.characters.adjusting import Adjusted, OpenSheet
from bot.characters.editing import SheetChange
from bot.characters.sheet import Character, Sheet
from bot.core.messages import MessageKind
from bot.core.text import shortened
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Document, Message
from bot.i18n import N_, tr, tr_count
from bot.ledger import Cause, Entry
from bot.rules.wid import Attribute
from cogs.ui import figures, options, words
from cogs.ui.routes import Route
from cogs.ui.words import bold, escape, isolated, known_as, lines, mention, who

# In a `Route.USE` id, in place of which menu it was.
SWITCH_BACK = 1

_RANKS = (
    N_("{attribute}: rank **{rank}** (best)"),
    N_("{attribute}: rank **{rank}**"),
    N_("{attribute}: rank **{rank}** (worst)"),
)
_CAUSES = {
    Cause.TEST: N_("test #{number}"),
    Cause.ASSIST: N_("assist #{number}"),
    Cause.GEAR: N_("gear #{number}"),
    Cause.AMENDMENT: N_("amendment #{number}"),
    Cause.VOID: N_("void #{number}"),
}


def sheet_card(shown: OpenSheet) -> Message:
    sheet = shown.character
    content = lines(
        " · ".join([f"📋 {who(sheet.name, sheet.player_id)}", *figures.totals(sheet)]),
        figures.alert(sheet.name, sheet.strain, shown.strain_alert),
    )
    history = _section(tr("Last strain changes"), [_entry(it, shown.names) for it in shown.latest])
    return Message(content, [*_sheet(sheet), *history], words.OPEN)


def _section(title: str, entries: list[str]) -> list[str]:
    return ["", f"**{title}**", *entries] if entries else []


def _sheet(sheet: Sheet) -> list[str]:
    ranks = [
        tr(line, attribute=options.attributes()[each], rank=sheet.rank(each))
        for each, line in zip(sorted(Attribute, key=sheet.rank), _RANKS, strict=True)
    ]
    expertise, items = escape(sheet.expertise), ", ".join(map(escape, sheet.items))
    gear = [
        tr("Expertise: {expertise}" if expertise else "Expertise: none", expertise=expertise),
        tr("Items: {items}" if items else "Items: none", items=items),
    ]
    wounds = _section(tr("Wounds"), [f"• {escape(each)}" for each in sheet.wounds])
    damage = [tr("Damage: {damage}", damage=sheet.damage)] if sheet.damage else []
    if sheet.companion:
        damage.append(tr("A companion, who fights beside their player's character"))
    if sheet.ranked:
        return [*ranks, *gear, *damage, *wounds]
    unranked = ["-# " + tr("No ranks for We're in Danger. `/character edit` adds them.")]
    shown = [*damage, *(gear if sheet.expertise or sheet.items else [])]
    return [*shown, *([] if sheet.total_points else unranked), *wounds]


def _entry(entry: Entry, names: Mapping[int, str]) -> str:
    if entry.number:
        why = tr(_CAUSES[entry.cause], number=entry.number)
    elif entry.cause is Cause.IMPORT:
        why = tr("import")
    else:
        by = known_as(names.get(entry.by_id or 0, ""), entry.by_id)
        why = escape(shortened(entry.reason, 40)) or tr("by {who}", who=by)
    return f"`{entry.after - entry.before:+}` {why} · {words.timestamp(entry.created_at)}"


def sheets_of(change: SheetChange) -> tuple[Sheet | None, Sheet | None]:
    was, now = change["before"], change["after"]
    return Sheet.from_facts(was) if was else None, Sheet.from_facts(now) if now else None


def sheet_change(change: SheetChange) -> Message:
    before, after = sheets_of(change)
    sheet, by = after or before, mention(change["by_id"])
    assert sheet is not None
    is_own = sheet.player_id == change["by_id"]
    name = bold(sheet.name) if is_own else who(sheet.name, sheet.player_id)
    if before and after:
        said = tr("{who} changed {name}.", who=by, name=name)
        return Message(lines(f"📋 {said}", *differences(before, after, escape)))
    if after:
        said = tr("{who} made {name}.", who=by, name=name)
        points = [figures.of_sheet(after)] if after.total_points else []
        return Message(f"📋 {said}", [*points, *_sheet(after)], words.GOOD)
    deleted = N_("{who} deleted {name}. `/character import` brings them back from their file.")
    return Message(f"📋 {tr(deleted, who=by, name=name)}", document=_file(sheet))


def handed_back(sheet: Sheet) -> Message:
    return Message(
        tr("{name} is deleted. Here is your copy.", name=bold(sheet.name)), document=_file(sheet)
    )


def _file(sheet: Sheet) -> Document:
    return Document("character.csv", sheet_files.write([sheet]))


def differences(before: Sheet, after: Sheet, shown: Callable[[str], str]) -> list[str]:
    """Each line that differs, as "Item: Rope → Torch". `shown` is applied to players' text."""
    none = tr("none")

    def lines_of(sheet: Sheet) -> dict[str, str]:
        return {
            tr("Name"): shown(sheet.name),
            tr("Player"): mention(sheet.player_id),
            **{
                options.attributes()[each]: tr("rank {rank}", rank=sheet.rank(each))
                if sheet.ranked
                else none
                for each in Attribute
            },
            tr("Expertise"): shown(sheet.expertise) or none,
            tr("Item"): shown(sheet.item) or none,
            tr("Second item"): shown(sheet.second_item) or none,
            tr("Strain"): str(sheet.strain),
            tr("Points"): f"{sheet.points}/{sheet.total_points}" if sheet.total_points else none,
            tr("Damage"): str(sheet.damage or none),
            tr("Companion"): tr("yes") if sheet.companion else tr("no"),
        }

    had, has = Counter(before.wounds), Counter(after.wounds)
    return [
        *words.changed(lines_of(before), lines_of(after)),
        *(tr("New wound: {wound}", wound=shown(wound)) for wound in (has - had).elements()),
        *(tr("Wound removed: {wound}", wound=shown(wound)) for wound in (had - has).elements()),
    ]


def strain_change(change: Adjusted) -> Message:
    moved = figures.strain_changes(change["changes"], change["strain_alert"])
    in_short = tr_count(
        "Strain has changed for {count} character.",
        "Strain has changed for {count} characters.",
        len(moved),
    )
    return _adjustment("💢", in_short, moved, change)


def points_change(change: Adjusted) -> Message:
    moved = [figures.points_change(each) for each in change["changes"]]
    in_short = tr_count(
        "Points have changed for {count} character.",
        "Points have changed for {count} characters.",
        len(moved),
    )
    return _adjustment("❤️", in_short, moved, change)


def _adjustment(mark: str, in_short: str, moved: list[str], change: Adjusted) -> Message:
    author, told = mention(change["by_id"]), words.mentions(change["told"])
    by = tr("By {who}, for {people}" if change["told"] else "By {who}", who=author, people=told)
    whole = lines(f"{mark} {moved[0]}", *moved[1:], f"-# {by}")
    if len(whole) <= words.CONTENT_LIMIT:
        return Message(whole, words.quoted(change["reason"]), words.OVER)
    summary = lines(f"{mark} {in_short}", f"-# {by}")
    return Message(summary, [*words.quoted(change["reason"]), *moved], words.OVER)


def switched(switch: tuple[Character, Character] | None) -> Message | None:
    """What the maker of a character is told privately, if they played another here."""
    if switch is None:
        return None
    former, new = switch
    content = tr(
        "{new} is a new character, whom you now play here in place of {former}. "
        "If that was a slip, switch back, and `/character delete` removes the new one.",
        new=bold(new.name),
        former=bold(former.name),
    )
    label = tr("Switch back to {name}", name=isolated(shortened(former.name, 40)))
    return Message(content, rows=[[Button(label, Route.USE.id(SWITCH_BACK, former.id))]])


def now_playing(chosen: Character, here: Character, *, everywhere: bool) -> str:
    if chosen.companion:
        return tr(
            "{name} is a companion, and fights beside the character that you play. "
            "To play them instead, use `/character edit` with `companion: False`.",
            name=bold(chosen.name),
        )
    if not everywhere:
        return tr("You now play {name} here.", name=bold(chosen.name))
    default = tr("{name} is now your default in this server.", name=bold(chosen.name))
    if here.id == chosen.id:
        return default
    still = tr(
        "Here you still play {name}; to switch, leave out `everywhere`.", name=bold(here.name)
    )
    return f"{default} {still}"


def really_delete(character: Character) -> Message:
    buttons = [
        Button(tr("Delete"), Route.DELETE.id(character.id), ButtonStyle.danger),
        Button(tr("Keep"), Route.DISMISS.id()),
    ]
    asked = tr(
        "Delete {name}? I'll post the sheet here as a file, "
        "and their past results stay in the log.",
        name=who(character.name, character.player_id),
    )
    return Message(asked, rows=[buttons])


CARDS: Cards = {
    MessageKind.SHEET: Card(sheet_change),
    MessageKind.STRAIN: Card(strain_change),
    MessageKind.POINTS: Card(points_change),
}
