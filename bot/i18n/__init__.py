"""Translates the bot's sentences into the current language. The English is the key.

Give `tr` a whole sentence as a literal, with a named hole such as `{player}` for each fact. The
catalogues are the .po files in this folder, which `make words` compiles.
"""

import gettext
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from string import Formatter

from babel import Locale

ENGLISH = "en"

_FOLDER = Path(__file__).parent
_spoken = ContextVar("spoken", default=ENGLISH)


def tr(template: str, /, **facts: object) -> str:
    """A sentence with its holes filled. Escape a player's text before it goes in."""
    return _filled(_catalogue(spoken()).gettext(template), template, facts)


def tr_count(one: str, many: str, count: int, /, **facts: object) -> str:
    """As `tr`, in the form that suits a number, which fills the hole `{count}`."""
    translated = _catalogue(spoken()).ngettext(one, many, count)
    return _filled(translated, one if count == 1 else many, {"count": count, **facts})


def N_(template: str) -> str:
    """Mark a constant for translation. Pass it to `tr` where it is shown."""
    return template


def _filled(translated: str, english: str, facts: Mapping[str, object]) -> str:
    """The translation, unless it lacks one of the English's facts or asks for one not given."""
    if translated is not english:
        try:
            if holes(english) - {"count"} <= holes(translated) <= facts.keys():
                return translated.format_map(facts)
        except (ValueError, TypeError):
            pass
    return english.format_map(facts)


@cache
def holes(template: str) -> frozenset[str]:
    """The names in a template's braces. Raises ValueError if the braces don't match."""
    return frozenset(name for _, name, _, _ in Formatter().parse(template) if name is not None)


def spoken() -> str:
    """The code of the language that is being spoken, such as "pt-BR"."""
    return _spoken.get()


def babel_locale() -> Locale:
    """Babel's rules for the language being spoken. British lists have no comma before "and"."""
    return _parse_locale("en-GB" if spoken() == ENGLISH else spoken(), sep="-")


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Speak a language for a while, or English if it has no catalogue."""
    token = _spoken.set(code if code in _codes() else ENGLISH)
    try:
        yield
    finally:
        _spoken.reset(token)


def nearest(locale: str) -> str:
    """The language for one of Discord's locales: the same, else a related one, else English."""
    if locale in _codes():
        return locale
    family = locale.partition("-")[0]
    return next((code for code in _codes() if code.partition("-")[0] == family), ENGLISH)


@cache
def names() -> dict[str, str]:
    """What each language calls itself, by its code."""
    return {code: read_catalogue(code).info().get("language-team", "English") for code in _codes()}


@cache
def _codes() -> tuple[str, ...]:
    """Hidden files are passed over: a Mac leaves `._de.mo` beside what it copies."""
    return ENGLISH, *sorted(path.stem for path in _FOLDER.glob("[!.]*.mo"))


def read_catalogue(code: str) -> gettext.NullTranslations:
    """A language's catalogue, which only the caller keeps in memory."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    with (_FOLDER / f"{code}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


_catalogue = cache(read_catalogue)
_parse_locale = cache(Locale.parse)
