"""The one way the game says no."""

from collections.abc import Callable
from typing import Self


class Mention(str):
    """A person's id in a refusal, which is shown as that person."""

    @classmethod
    def of(cls, *user_ids: int) -> Self:
        return cls(" ".join(map(str, user_ids)))


class Moment(str):
    """A Unix time in a refusal, which is shown as the time until it."""


class Refusal(Exception):
    """Says what is wrong and what to do. Raising it undoes the action.

    Anything a player typed goes in `typed` and is named in the template, as `{name}`, so that
    it can be escaped before it is shown. So does a `Mention` or a `Moment`.
    """

    def __init__(self, template: str, **typed: str) -> None:
        super().__init__(template)
        self.template = template
        self.typed = typed

    def worded(self, escape: Callable[[str], str]) -> str:
        return self.template.format_map({name: escape(text) for name, text in self.typed.items()})
