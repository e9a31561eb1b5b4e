"""Exports, and an import's problems, preview and announcement."""

import io
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from discord import ButtonStyle

from bot.characters import sheet_files
from bot.characters.editing import SheetChange
from bot.characters.importing import Import, Plan
from bot.characters.sheet import Sheet
from bot.characters.sheet_files import BadFile, SheetFile
from bot.core.messages import MessageKind
from bot.core.text import shortened
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Button, Document, Message
from bot.i18n import N_, tr, tr_count
from bot.rules.wid import Attribute
from cogs.characters.cards import differences, sheets_of
from cogs.ui import words
from cogs.ui.routes import Route
from cogs.ui.words import escape, lines, listed, mention

# Characters of detail in a message. More would fill a phone's screen, and goes in a file.
_MAX_SHOWN = 1500
_MAX_NAMED = 10
# For new sheets, changed ones, and both.
_WOULD_DO = (
    N_("This would create {new}."),
    N_("This would change {changed}."),
    N_("This would create {new} and change {changed}."),
)
_DID = (
    N_("{who} imported a file, which created {new}."),
    N_("{who} imported a file, which changed {changed}."),
    N_("{who} imported a file, which created {new} and changed {changed}."),
)


@dataclass(frozen=True)
class Lookup:
    bots: Collection[int] = ()
    absent: Collection[int] = ()  # those who have left, and ids that are nobody's
    unchecked: int = 0  # how many Discord was not asked about, or did not answer for


def export(sheets: Sequence[Sheet]) -> Message:
    held = tr_count("{count} character.", "{count} characters.", len(sheets))
    if not sheets:
        held = tr("You have no characters yet, so here is an empty sheet.")
    advice = tr("Edit the file in a spreadsheet, and bring it back with `/character import`.")
    return Message(
        f"{held} {advice}", document=Document("characters.csv", sheet_files.write(sheets))
    )


def problems(bad: BadFile) -> Message:
    embed, document = _fit(
        lambda shown: (f"• {shown(each)}" for each in bad.problems), "problems.txt"
    )
    return Message(bad.worded(escape), embed, words.BAD, document=document)


def nothing_to_do(file: SheetFile) -> Message:
    said = tr("Every sheet in that file is already as it says, so there is nothing to do.")
    return Message(lines(said, *_left_out(file)))


def preview(form_id: int, plan: Plan, file: SheetFile, players: Lookup) -> Message:
    """What an import would do, with what it leaves out and whom it cannot find."""
    changes, unchanged = [step.change for step in plan.steps], len(file.rows) - len(plan.steps)
    same = tr_count(
        "{count} other sheet would stay the same.",
        "{count} other sheets would stay the same.",
        unchanged,
    )
    unchecked = tr_count(
        "I couldn't check {count} player against this server's members.",
        "I couldn't check {count} players against this server's members.",
        players.unchecked,
    )
    content = lines(
        f"{_counted(_WOULD_DO, changes)} {tr('Nothing has changed yet.')}",
        same if unchanged else "",
        *_left_out(file),
        _absent(changes, players),
        f"⚠️ {unchecked}" if players.unchecked else "",
        "-# " + tr("If names look wrong, save the file as CSV UTF-8."),
    )
    embed, document = _fit(
        lambda shown: chain(_missed(plan, shown), _changes(changes, shown)), "changes.txt"
    )
    buttons = [
        Button(tr("Import"), Route.IMPORT.id(form_id), ButtonStyle.primary),
        Button(tr("Cancel"), Route.DISMISS.id(form_id)),
    ]
    return Message(content, embed, words.OPEN, document=document, rows=[buttons])


def _missed(plan: Plan, shown: Callable[[str], str]) -> Iterator[str]:
    for each in plan.missed:
        yield "↩️ " + tr(
            "{name}: strain {before} → {now}, since #{number} was corrected meanwhile."
            if each.tally == "strain"
            else "{name}: points {before} → {now}, since #{number} was corrected meanwhile.",
            **each._asdict() | {"name": shown(each.name)},
        )


def _left_out(file: SheetFile) -> list[str]:
    names = escape(shortened(", ".join(file.ignored), 200))
    columns = tr("I'm ignoring columns that I don't know: {names}.", names=names)
    rows = tr_count(
        "I'm ignoring {count} row above the header.",
        "I'm ignoring {count} rows above the header.",
        file.skipped,
    )
    return [columns if file.ignored else "", rows if file.skipped else ""]


def _absent(changes: list[SheetChange], players: Lookup) -> str:
    owners = dict.fromkeys(each["after"]["player_id"] for each in changes if each["after"])
    absent = [mention(each) for each in owners if each in players.absent]
    if len(absent) > _MAX_NAMED:
        absent[_MAX_NAMED:] = [tr_count("{count} more", "{count} more", len(absent) - _MAX_NAMED)]
    said = N_("Not in this server: {people}. Check the ids, or import them all the same.")
    return f"⚠️ {tr(said, people=listed(absent))}" if absent else ""


def imported(facts: Import) -> Message:
    content = f"📋 {_counted(_DID, facts['changes'], who=mention(facts['by_id']))}"
    embed, document = _fit(lambda shown: _changes(facts["changes"], shown), "changes.txt")
    return Message(
        lines(content, *words.heads_up(facts["told"])), embed, words.GOOD, document=document
    )


def _counted(sentences: tuple[str, str, str], changes: list[SheetChange], **more: str) -> str:
    """The sentence that says how many sheets are new and how many changed."""
    new = sum(each["before"] is None for each in changes)
    counts = {"new": new, "changed": len(changes) - new}
    for name, count in counts.items():
        more[name] = tr_count("{count} character", "{count} characters", count)
    return tr(sentences[2 if all(counts.values()) else 0 if new else 1], **more)


def _changes(changes: list[SheetChange], shown: Callable[[str], str]) -> Iterator[str]:
    for before, after in map(sheets_of, changes):
        assert after is not None
        if before:
            yield f"✏️ {shown(before.name)}"
            yield from (f"• {each}" for each in differences(before, after, shown))
        else:
            yield f"🆕 {shown(after.name)} ({mention(after.player_id)})"
            yield f"• {_new_sheet(after, shown)}"


def _new_sheet(sheet: Sheet, shown: Callable[[str], str]) -> str:
    ranks = [f"{words.attribute(each)} {sheet.rank(each)}" for each in Attribute]
    parts = [tr("companion")] if sheet.companion else []
    parts += ranks if sheet.ranked else [tr("no ranks")]
    parts += [shown(each) for each in (sheet.expertise, *sheet.items) if each]
    if sheet.strain:
        parts.append(tr("strain {strain}", strain=sheet.strain))
    if sheet.total_points:
        parts.append(tr("points {points}/{total}", points=sheet.points, total=sheet.total_points))
    if sheet.damage:
        parts.append(tr("damage {damage}", damage=sheet.damage))
    if sheet.wounds:
        parts.append(tr_count("{count} wound", "{count} wounds", len(sheet.wounds)))
    return ", ".join(parts)


def _fit(
    write: Callable[[Callable[[str], str]], Iterable[str]], filename: str
) -> tuple[list[str], Document | None]:
    """As many lines as suit a message and, if that is not all of them, a file of all."""
    fitting: list[str] = []
    length = 0
    for line in write(escape):
        length += len(line) + 1
        if length > _MAX_SHOWN:
            # Line by line, since as one string a long list would take five times the memory.
            file = io.BytesIO()
            file.writelines(f"{each}\n".encode() for each in write(words.isolated))
            whole = Document(filename, file.getvalue())
            return [*fitting, "-# " + tr("… and more, all in {file}", file=filename)], whole
        fitting.append(line)
    return fitting, None


CARDS: Cards = {MessageKind.IMPORT: Card(imported, is_long=True)}
