"""What works on every kind of call: Again, and all that keeps a round from hanging."""

import pytest

from tests.support.fights import cancel
from tests.support.rounds import (
    MISS,
    WON,
    fight,
    party,
    pings,
    rank_party,
    roll,
    summaries,
    summary,
    throw,
)
from tests.support.table import DAY, HOUR, answer, id_of, labels, text


class Rolls:
    """A WiD call."""

    def __init__(self, table, label="Roll", **options):
        self.table, self.label, self.options = table, label, options

    async def call(self, *players, by=None, **options):
        by, options = by or self.table.gm, options | self.options
        form = await by.slash(self.table.channel, "wid call", reason="The ledge", **options)
        return answer(await by.submit_modal(form, {"party": list(players), "quiet": False}))

    async def answer(self, who, card):
        await roll(self.table, who, card, WON, self.label)


class Throws:
    """A DIGITS call."""

    def __init__(self, table):
        self.table = table

    async def call(self, *players, **options):
        return await fight(self.table, *players, stakes="The ledge", rating=2, **options)

    async def answer(self, who, card):
        await throw(self.table, who, card, MISS)


@pytest.fixture(params=["attribute", "free", "digits"])
async def kind(table, request):
    await rank_party(table)
    return {
        "attribute": Rolls(table, attribute="composure", hits_needed=1, harmless=True),
        "free": Rolls(table, "Athleticism", harmless=True),
        "digits": Throws(table),
    }[request.param]


async def test_again_calls_the_same_party_on_the_same_terms_once(table, kind):
    first = await kind.call(table.ann, table.bob, by=table.ann, deadline="2d")
    opening = text(first).splitlines()
    await kind.answer(table.ann, first)
    await kind.answer(table.bob, first)
    told = summary(table)
    assert table.pinged(told) == {"ann"}
    assert "caller or a GM" in await table.refused(table.bob.click(told, label="Again"))
    again = id_of(told, "Again")
    called, refused = await table.at_once(told, (table.gm, again), (table.ann, again))
    second = answer(called)
    assert "works once" in answer(refused).content
    assert labels(told) == ["Details"]
    assert f"{table.gm.mention} calls on {table.ann.mention} and {table.bob.mention}" in text(
        second
    )
    assert "Deadline" in text(second)
    assert "> The ledge" in opening
    terms = [each for each in opening[1:] if "Deadline" not in each and each != "> The ledge"]
    assert [each for each in text(second).splitlines()[1:] if "Deadline" not in each] == terms
    await kind.answer(table.ann, second)
    await kind.answer(table.bob, second)
    assert table.pinged(summary(table)) == {"gm"}


async def test_again_leaves_out_anyone_down_away_or_gone_until_they_are_back(table, kind):
    def called(card):
        return [each.name for each in party(table) if each.mention in card.content]

    await table.do(table.gm, "game start", name="The Deep")
    await table.arm(table.ann, "Mara", points=5)
    await table.tap(table.gm, await kind.call(*party(table)), "Resolve now")
    await table.do(table.ann, "digits points", set=0)
    await table.do(table.bob, "game away")
    await table.do(table.gm, "game edit", remove_player=table.cat)
    card = await table.tap(table.gm, summary(table), "Again")
    assert called(card) == ["dan"]
    await kind.answer(table.dan, card)
    await table.do(table.dan, "game away")
    assert "down, away or gone" in await table.refused(
        table.gm.click(summary(table), label="Again")
    )
    await table.do(table.ann, "digits points", add=1)
    await table.do(table.bob, "game away", duration="off")
    assert called(await table.tap(table.gm, summary(table), "Again")) == ["ann", "bob"]


async def test_a_reminder_and_a_deadline_wait_out_a_pause(table, kind):
    card = await kind.call(table.ann, table.bob, deadline="4h")
    await kind.answer(table.ann, card)
    assert str(card.id) in text(await table.do(table.bob, "waiting"))
    await table.do(table.gm, "game pause", duration="1d")
    assert "Paused" in text(card)
    await table.wait(DAY + HOUR)
    assert table.saying("🔔") == []
    await table.wait(HOUR + 1)
    assert table.pinged(table.saying("🔔")[0]) == {"bob"}
    await table.wait(2 * HOUR)
    assert [each.id for each in pings(table, table.gm)] == [summary(table).id]


async def test_the_caller_is_told_when_only_the_away_remain_and_can_excuse_them(table, kind):
    card = await kind.call(table.ann, table.bob)
    await table.do(table.bob, "game away")
    assert ": away" in text(card)
    await kind.answer(table.ann, card)
    (stall,) = pings(table, table.gm)
    assert labels(stall) == ["Resolve now", "Mark away"]
    await table.do(table.gm, "game excuse", player=table.bob)
    assert "excused" in text(summary(table))
    assert labels(card) == ["Details"]
    assert all(labels(each) == [] for each in (stall, *table.dms(table.bob)))


async def test_cancel_ends_a_round_without_a_summary(table, kind):
    card = await kind.call(table.ann, table.bob)
    await kind.answer(table.ann, card)
    await cancel(table, card)
    assert summaries(table) == []
    assert labels(card) == ["Details"]
    assert all(labels(each) == [] for each in table.dms(table.bob))
    assert "Nothing" in text(await table.do(table.bob, "waiting"))
