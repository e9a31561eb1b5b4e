"""A private result or offer cannot follow its subject, so a tap brings it up to date."""

import pytest

from tests.support.rounds import (
    CLOSE,
    ROPE,
    WON,
    details,
    quiet_call,
    quiet_roll,
    rank_party,
    summary,
    void,
)
from tests.support.table import labels, text


@pytest.fixture
async def card(table):
    await rank_party(table)
    return await quiet_call(table, table.ann, table.bob, attribute="athleticism")


async def test_a_voided_result_says_so_and_suggests_no_amendment(table, card):
    result = await quiet_roll(table, table.ann, card, CLOSE)
    await void(table, result)
    await table.tap(table.ann, result, ROPE)
    assert ("no longer counts" in text(result), "Voided by" in text(result)) == (True, True)
    assert ("/wid amend" in text(result), labels(result)) == (False, [])


@pytest.mark.parametrize("tapped", [ROPE, "Keep it"])
@pytest.mark.parametrize("since", ["Settle", "Disallow gear"])
async def test_a_result_that_became_final_is_redrawn_with_the_reason(table, card, since, tapped):
    result = await quiet_roll(table, table.ann, card, CLOSE)
    if since == "Settle":
        await table.tap(table.gm, card, "Resolve now")
    shown = summary(table) if since == "Settle" else await details(table, table.gm, card, "Mara")
    await table.tap(table.gm, shown, since)
    assert "Not final" in text(result)
    await table.tap(table.ann, result, tapped)
    assert ("is settled" in text(result), "Mara tests" in text(result)) == (True, True)
    assert ("Not final" in text(result), labels(result)) == (False, [])


async def test_an_offer_that_was_used_is_redrawn_with_the_reason(table, card):
    (offer,) = (await table.ann.click(card, label="Assist")).followups
    await quiet_roll(table, table.bob, card, (*WON, 4))
    await table.tap(table.ann, offer, "Withdraw")
    assert ("no longer open" in text(offer), "The help was given" in text(offer)) == (True, True)
    assert labels(offer) == []
