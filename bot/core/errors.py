"""The error that tells a player why an action was refused."""

from collections.abc import Callable
from typing import Self

from bot.i18n import tr


class Mention(str):
    """A person's id in an error, which is shown as that person."""

    @classmethod
    def of(cls, *user_ids: int) -> Self:
        return cls(" ".join(map(str, user_ids)))


class Moment(str):
    """A Unix time in an error, which is shown as the time until it."""


class Phrase(str):
    """The bot's own words in an error, such as a duration, which are shown without escaping."""


class UserError(Exception):
    """Says what is wrong and what to do. Raising it undoes the action.

    The template is a constant, so that it can be translated. Each fact goes in `typed` and is
    named in the template, as `{name}`. Text is escaped before it is shown.
    """

    def __init__(self, template: str, **typed: str | int) -> None:
        super().__init__(template)
        self.template = template
        self.typed = typed

    def __str__(self) -> str:
        """The English without anything that a player typed, since it may reach a log."""
        said = self.template
        for name, fact in self.typed.items():
            if isinstance(fact, Phrase | int):
                said = said.replace(f"{{{name}}}", str(fact))
        return said

    def worded(self, escape: Callable[[str], str]) -> str:
        facts = {
            name: fact if isinstance(fact, Phrase | int) else escape(fact)
            for name, fact in self.typed.items()
        }
        return tr(self.template, **facts)
