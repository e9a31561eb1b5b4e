"""Changing counters, and reading what was shown of them."""

import re

from tests.support.table import text


async def change(table, name, **options):
    return await table.do(table.gm, "counter change", name=name, **options)


async def status(table, who=None, **options):
    return text(await table.do(who or table.gm, "game status", **options))


def all_that_was_shown(table, *, but=()):
    """The words, labels and files of every message, private ones and DMs too."""
    backend, kept_back = table.env.backend, [each.id for each in but]
    shown = [
        f"{each.content} {each.embeds} {each.components}"
        for channel in backend.messages.values()
        for each in channel.values()
        if each.id not in kept_back
    ]
    files = [
        backend.cdn.get(attachment["url"]).decode()
        for channel in backend.messages.values()
        for each in channel.values()
        for attachment in each.attachments
        if not attachment["filename"].endswith(".png")
    ]
    # Ids and times are long runs of digits, which could hold any figure.
    return re.sub(r"\d{6,}", "", "\n".join(shown + files))
