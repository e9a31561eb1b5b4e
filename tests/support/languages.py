"""Catalogues made for a test, and a table at which people have a Discord language."""

import re
import string
from contextlib import contextmanager
from unittest.mock import patch

from bot import i18n
from tests.support.table import DAY, MINUTE
from tools.words import catalogues

# The pseudo-language is English in wide letters, so that any narrow one is untranslated.
_WIDE = {ord(letter): ord(letter) + 0xFEE0 for letter in string.ascii_letters}
_PADDING = "～"
_HOLE = re.compile(r"({.*?})")


def pseudo(english):
    """The same words, 40% longer."""
    parts = _HOLE.split(english)
    parts[::2] = words = [each.translate(_WIDE) for each in parts[::2]]
    return "".join(parts) + _PADDING * (len("".join(words)) * 2 // 5)


def is_pseudo(words):
    return any(ord(each) - 0xFEE0 in _WIDE for each in words)


def catalogue(code, translations):
    made = catalogues.blank(code)
    for english, translated in translations.items():
        made.add(english, translated)
    return made


def in_pseudo(tree):
    """Translations of everything into the pseudo-language."""
    return {
        each.id: tuple(map(pseudo, each.id)) if each.pluralizable else pseudo(each.id)
        for each in catalogues.template(tree)
        if each.id
    }


@contextmanager
def installed(folder, translations):
    """Have the bot's languages be these, each a dictionary from English, by code."""
    for code, entries in translations.items():
        (folder / f"{code}.mo").write_bytes(catalogues.compiled(catalogue(code, entries)))
    try:
        with patch.object(i18n, "_FOLDER", folder):
            _forget_catalogues()
            yield
    finally:
        _forget_catalogues()


def _forget_catalogues():
    for kept in (i18n._catalogue, i18n._codes, i18n.names):
        kept.cache_clear()


def set_locale(table, locale):
    """Everyone's Discord is now in this language."""
    backend = table.env.backend

    def emit(event, payload):
        told = {"locale": locale} if event == "INTERACTION_CREATE" else {}
        type(backend).emit(backend, event, {**payload, **told})

    backend.emit = emit


SPELLINGS = {
    2 * DAY: ["in 2 days", "In two days.", "2 days from now", "within 48 hrs", "+2d", "２ｄ"],
    90 * MINUTE: ["1h30", "1 hour 30", "1,5h", "1½ hours", "an hour and a half", "30m 1h"],
    150 * MINUTE: ["two and a half hours", "2 hrs. 30 mins.", "2h, 30m", "2h + 30m"],
    30 * MINUTE: ["half an hour", "a half hour", "½h", ".5h", "thirty minutes"],
    45 * MINUTE: ["forty-five minutes", "forty five min"],
    DAY: ["a day", "after one day", "twenty-four hours"],
    14 * DAY: ["a fortnight", "2 wks"],
}
