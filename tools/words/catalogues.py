"""Extracts, updates, compiles and checks the catalogues, with Babel."""

import re
from copy import deepcopy
from datetime import UTC, datetime
from gettext import c2py
from io import BytesIO
from string import Formatter

from babel import Locale
from babel.messages import Catalog, mofile, pofile
from discord import app_commands

from bot import i18n
from cogs import help
from tools.words import source
from tools.words.source import Text

FOLDER = source.ROOT / "bot" / "i18n"

_COMMANDS = "commands"  # stands for a file, in a catalogue's locations
_LIMIT = re.compile(r"At most (\d+) characters\.")
_NO_DATE = datetime(2000, 1, 1, tzinfo=UTC)  # a real one would change with every update


def codes():
    return sorted(path.stem for path in FOLDER.glob("*.po"))


def template(tree):
    """A catalogue of all the English, in the source and in a bot's command tree."""
    made = Catalog(creation_date=_NO_DATE)
    for text in (*source.read_all().texts, *_in_help(), *_in_commands(tree)):
        notes = [text.note, text.limit and f"At most {text.limit} characters."]
        made.add(text.english, locations=[(text.file, None)], auto_comments=filter(None, notes))
    for message in made:
        message.flags.clear()  # Babel takes a percentage for a printf hole
    return made


def _in_help():
    for topic, paragraphs in help.TOPICS.items():
        for each in paragraphs.splitlines():
            yield Text(each, "cogs/help.py", f"/help {topic or ''}".strip())


def _in_commands(tree):
    for command in tree.get_commands():
        if isinstance(command, app_commands.ContextMenu):
            yield Text(command.name, _COMMANDS, "A command on a message.", 32)
    for command in tree.walk_commands():
        name = f"/{command.qualified_name}"
        yield Text(command.description, _COMMANDS, name, 100)
        for option in getattr(command, "parameters", ()):
            yield Text(option.description, _COMMANDS, f"{name} {option.display_name}", 100)
            for choice in option.choices:
                if choice.name not in i18n.names().values() and not choice.name.isdigit():
                    yield Text(choice.name, _COMMANDS, f"A choice of {option.display_name}.", 100)


def blank(code):
    """A catalogue with no entries. Its team is what the language calls itself."""
    locale = Locale.parse(code, sep="-")
    name = locale.display_name
    return Catalog(
        locale,
        header_comment="# Glossary",
        project="digits-and-danger",
        version="0",
        msgid_bugs_address="-",
        last_translator="-",
        language_team=name[0].upper() + name[1:],
        creation_date=_NO_DATE,
        revision_date=_NO_DATE,
        fuzzy=False,
    )


def read(code):
    """A language's catalogue. An empty file begins a new one."""
    written = (FOLDER / f"{code}.po").read_bytes()
    return pofile.read_po(BytesIO(written), abort_invalid=True) if written.strip() else blank(code)


def update(code, english):
    """Add what is new and drop what is gone. A changed sentence keeps its translation, as fuzzy."""
    catalogue = read(code)
    catalogue.update(english, update_creation_date=False)
    for message in catalogue:
        if message.id:
            message.flags &= {"fuzzy"}
            message.auto_comments = english[_forms(message.id)[0]].auto_comments
    with (FOLDER / f"{code}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)


def compiled(catalogue):
    """The bytes of a .mo file. What is unfinished is left out, and so is said in English."""
    finished, file = deepcopy(catalogue), BytesIO()
    for message in catalogue:
        if message.id and not _is_finished(message):
            del finished[message.id]
    mofile.write_mo(file, finished)
    return file.getvalue()


def _is_finished(message):
    return all(_forms(message.string)) and not message.fuzzy


def out_of_date(catalogue, english):
    ours, theirs = ({each.id for each in one if each.id} for one in (english, catalogue))
    return sorted(
        [f"new: {each!r}" for each in ours - theirs] + [f"gone: {each!r}" for each in theirs - ours]
    )


def unfinished(catalogue):
    return [
        f"{'fuzzy' if each.fuzzy else 'untranslated'}: {each.id!r}"
        for each in catalogue
        if each.id and not _is_finished(each)
    ]


def faults(catalogue):
    """What is wrong with the translations that it has."""
    return [
        f"{problem}: {message.id!r}"
        for message in catalogue
        if message.id and _is_finished(message)
        for problem in _problems(message, catalogue)
    ]


def _problems(message, catalogue):
    message.flags &= {"fuzzy"}
    yield from map(str, message.check(catalogue))
    limits = [int(found[1]) for each in message.auto_comments if (found := _LIMIT.fullmatch(each))]
    english = _forms(message.id)
    for at, translated in enumerate(_forms(message.string)):
        if limits and len(translated) > min(limits):
            yield f"{len(translated)} characters, where Discord takes {min(limits)}"
        try:
            if not _has_its_holes(translated, english, at, catalogue):
                yield "not the same holes"
        except ValueError:
            yield "braces that don't match"


def _has_its_holes(translated, english, at, catalogue):
    """`{n:,}` must become `{n}`, since a comma is a decimal mark in most languages.

    A form that is for one number alone may spell its count.
    """
    allowed = {(name, "", None) for each in english for name in i18n.holes(each)}
    needed = set().union(*map(i18n.holes, english))
    if len(english) > 1:
        allowed.add(("count", "", None))
        form = c2py(catalogue.plural_expr)
        if sum(form(number) == at for number in range(200)) == 1:
            needed -= {"count"}
    return _holes(translated) <= allowed and needed <= i18n.holes(translated)


def _holes(template):
    return {tuple(hole) for _, *hole in Formatter().parse(template) if hole[0] is not None}


def _forms(words):
    return (words,) if isinstance(words, str | None) else tuple(words)
