"""A fight gives away no defence, hidden figure or private thread's enemy."""

import logging
import re

import pytest

from tests.support.fights import (
    attack,
    cancel,
    defend,
    details_of,
    next_round,
    pad_of,
    start_fight,
    ticked,
)
from tests.support.lives import ids
from tests.support.rounds import CRITICAL, HIT, MISS, add, arm_party
from tests.support.table import controls, labels, seated, text


@pytest.fixture
async def armed(table):
    await arm_party(table)


async def seen_by_others(table, card):
    """All that the channel, Bob and the GM can read or tap."""
    shown = [*table.messages(), *table.dms(table.bob)]
    for who in (table.bob, table.gm):
        shown.append(await details_of(table, who, card, "Mara (ann)"))
        for command in ("game log", "game status", "waiting"):
            shown.append(await table.do(who, command))
    shown.append(await table.do(table.bob, "game stats", character="Mara"))
    said = " ".join(f"{text(each)} {labels(each)} {ids(each)}" for each in shown)
    said += table.file(await table.do(table.gm, "game log", file=True)).decode()
    return re.sub(r"\d{9,}|\d+-\d+-\d+[ T][\d:]+", "", said)


@pytest.mark.parametrize("cancelled", [False, True])
async def test_nothing_that_others_can_see_depends_on_a_defence_throw(tmp_path, caplog, cancelled):
    caplog.set_level(logging.DEBUG, "bot")
    seen = []
    for number in (3, 8):
        async with seated(tmp_path / f"{number}.db") as table:
            await arm_party(table)
            await add(table, "Ogre", 20, damage=4)
            card = await start_fight(table, table.ann, table.bob)
            pad = await attack(table, table.ann, card, HIT)
            caplog.clear()
            assert f"You threw {number}" in text(await defend(table, table.ann, pad, number=number))
            logged = [it.getMessage() for it in caplog.records if it.name.startswith("bot")]
            if cancelled:
                await cancel(table, card)
            seen.append((await seen_by_others(table, card), re.sub(r"[\d.]{3,}", "", str(logged))))
    assert seen[0] == seen[1]


async def test_a_hidden_enemy_shows_nothing_but_what_its_results_show(table, armed):
    secrets = {"damage": 77, "rating": 1, "attack_rating": 5, "note": "a shapeshifter"}
    await add(table, "Wight", 4321, hidden=True, **secrets)
    await add(table, "Rat", 30, damage=1)
    assert ticked(await table.gm.slash(table.channel, "digits fight", rating=3)) == ["Rat"]
    card = await start_fight(table, table.ann, table.bob, enemies=["Wight", "Rat"])

    async def seen():
        shown = [*table.messages(), *table.dms(table.ann), *table.dms(table.bob)]
        shown += [await table.do(table.bob, command) for command in ("game log", "game status")]
        shown.append(await details_of(table, table.bob, card, "Mara (ann)"))
        said = " ".join(f"{text(each)} {controls(each)}" for each in shown)
        return re.sub(r"\d{9,}", "", said)

    assert not re.search(r"43\d\d|77|shapeshifter|[19]0%|rating [15]", await seen())
    pad = await attack(table, table.ann, pad_of(table, table.ann), CRITICAL, "Wight")
    await defend(table, table.ann, pad)
    assert not re.search(r"43\d\d|77|shapeshifter|[19]0%|rating 5", await seen())
    await defend(table, table.bob, await attack(table, table.bob, card, MISS, "Rat"), MISS, MISS)
    await table.do(table.gm, "game void", number=2)
    await next_round(table)
    assert not re.search(r"43\d\d|77|shapeshifter|[19]0%", await seen())


async def test_a_private_threads_goblin_does_not_reinforce_a_public_fight(table, armed):
    await add(table, "Goblin", 30, count=2, damage=1)
    await table.tap(table.gm, await start_fight(table, table.ann), "Resolve now")
    await add(table, "Goblin", 30, where=table.thread(private=True))
    assert "Goblin 3" not in text(await next_round(table))
