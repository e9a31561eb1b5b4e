"""One of each thing that waits on a player."""

import pytest

from tests.support.games import HITS
from tests.support.table import answer, labels


async def wid_call(table, **options):
    return await table.call(table.ann, table.bob, **options)


async def digits_call(table, by=None, **options):
    by = by or table.gm
    form = await by.slash(table.channel, "digits call", rating=4, **options)
    return answer(await by.submit_modal(form, {"party": [table.ann, table.bob], "quiet": False}))


async def challenge(table, **options):
    return await table.challenge(**options)


async def act(table, who, card):
    """Roll or throw."""
    if "Roll" in labels(card):
        table.dice.next(*HITS)
    await table.tap(who, card, "Roll" if "Roll" in labels(card) else "3")


EVERY_KIND = pytest.mark.parametrize("call", [wid_call, digits_call, challenge])
