"""Puts the bot's sentences into the language that is being spoken. English is the key.

Give `tr` a whole sentence as a literal, with a named hole for each fact.
"""

import gettext
from contextvars import ContextVar

_ENGLISH = gettext.NullTranslations()
_catalogue = ContextVar("catalogue", default=_ENGLISH)


def tr(template: str, /, **facts: object) -> str:
    """A sentence with its holes filled. Escape a player's text before it goes in."""
    return _catalogue.get().gettext(template).format_map(facts)


def tr_count(one: str, many: str, count: int, /, **facts: object) -> str:
    """As `tr`, in the form that suits a number, which fills the hole `{count}`."""
    return _catalogue.get().ngettext(one, many, count).format(count=count, **facts)


def marked(template: str) -> str:
    """Mark a constant for translation. Pass it to `tr` where it is shown."""
    return template
