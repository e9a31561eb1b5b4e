"""Details shows one player's result in private, with their gear and a GM's corrections."""

import pytest

from tests.support.games import end, start
from tests.support.rounds import (
    CLOSE,
    HIT,
    LOST,
    ROPE,
    WON,
    add,
    arm_party,
    details,
    fight,
    menu,
    pick,
    rank_party,
    shown_in,
    submit,
    summaries,
    summary,
)
from tests.support.table import id_of, labels, text

FOR_THE_ROUND = ["Mark away", "Add players"]


@pytest.fixture(params=[True, False], ids=["quiet", "posted"])
async def card(table, request):
    """Mara has rolled #2, which her rope would turn, and Bo is awaited."""
    await start(table, table.gm, "Saltmarsh")
    await rank_party(table)
    form = await table.gm.slash(table.channel, "wid call", attribute="athleticism")
    card = await submit(table.gm, form, party=[table.ann, table.bob], quiet=request.param)
    table.dice.next(*CLOSE)
    await table.tap(table.ann, card, "Roll")
    return card


async def own(table, card):
    return await table.tap(table.ann, card, "Details")


async def test_each_reader_is_offered_what_is_theirs_to_do(table, card):
    hers = await own(table, card)
    assert (hers.ephemeral, len(hers.attachments), labels(hers)) == (True, 1, [ROPE, "Keep it"])
    assert list(menu(hers)) == ["Mara (ann)", "Bo (bob)"]
    assert labels(await details(table, table.cat, card, "Mara")) == []
    shown = await details(table, table.gm, card, "Mara")
    assert labels(shown) == ["Amend…", "Disallow gear", "Void", *FOR_THE_ROUND]
    await pick(table, table.gm, shown, "Bo (bob)")
    assert (labels(shown), shown.attachments) == (["Excuse", *FOR_THE_ROUND], [])


async def test_a_gm_overrules_gear_in_three_taps(table, card):
    used = await table.tap(table.ann, await own(table, card), ROPE)
    shown = await table.tap(table.gm, card, "Details")
    await pick(table, table.gm, shown, "Mara (ann)")
    await table.tap(table.gm, shown, "Disallow gear")
    assert ("Failure" in shown.content, labels(shown)) == (True, ["Amend…", "Void", *FOR_THE_ROUND])
    assert "Gear is disallowed" in table.last().content
    assert table.pinged(table.last()) == {"ann"}
    assert labels(await own(table, card)) == []
    await table.refused(table.ann.click(used, label="Undo"))


async def test_any_other_amendment_leaves_the_gear_open(table, card):
    shown = await details(table, table.gm, card, "Mara")
    form = await table.gm.click(shown, label="Amend…")
    assert "would change nothing" in await table.refused(
        table.gm.submit_modal(form, shown_in(form))
    )
    form = await table.gm.click(shown, label="Amend…")
    await table.restart()
    await submit(table.gm, form, harmless=True)
    assert await table.strain("Mara") == 0
    await table.tap(table.ann, await own(table, card), ROPE)
    assert "Mara: Success" in text(card)


async def test_an_amendment_keeps_gear_that_was_used_while_its_form_was_open(table, card):
    form = await table.gm.click(await details(table, table.gm, card, "Mara"), label="Amend…")
    await table.tap(table.ann, await own(table, card), ROPE)
    assert "With Rope" in text(await submit(table.gm, form, harmless=True))


@pytest.mark.parametrize(
    ("name", "label"),
    [("Mara", "Amend…"), ("Mara", "Disallow gear"), ("Mara", "Void"), ("Bo", "Excuse")],
)
async def test_a_gms_controls_refuse_anyone_else_and_after_the_end(table, card, name, label):
    shown = await details(table, table.gm, card, name)
    for who in (table.ann, table.join("stranger")):
        assert "Only a GM" in await table.refused(table.stale(who, card, id_of(shown, label)))
    await end(table, table.gm)
    assert "has ended" in await table.refused(table.gm.click(shown, label=label))


async def test_stale_controls_leave_the_roll_that_replaced_a_void_alone(table, card):
    first, stale = [await details(table, table.gm, card, "Mara") for _ in range(2)]
    form = await table.gm.click(stale, label="Amend…")
    await table.tap(table.gm, first, "Void")
    assert (await table.strain("Mara"), labels(first)) == (0, ["Excuse", *FOR_THE_ROUND])
    earlier = [id_of(stale, label) for label in ("Void", "Disallow gear")]
    assert "voided" in await table.refused(table.gm.click(stale, label="Amend…"))
    assert labels(stale) == labels(first)
    table.dice.next(*LOST)
    await table.tap(table.ann, card, "Roll")
    for custom_id in earlier:
        assert "already void" in await table.refused(table.stale(table.gm, stale, custom_id))
    sent = table.gm.submit_modal(form, shown_in(form) | {"harmless": True})
    assert "already void" in await table.refused(sent)


async def test_excusing_the_last_player_ends_the_round(table, card):
    await table.tap(table.ann, await own(table, card), "Keep it")
    first, stale = [await details(table, table.gm, card, "Bo") for _ in range(2)]
    await table.tap(table.gm, first, "Excuse")
    assert f"Bo (<@{table.bob.id}>): excused" in text(summary(table))
    await table.refused(table.gm.click(stale, label="Excuse"))


async def test_disallowing_the_gear_that_a_round_waits_for_ends_it(table, card):
    table.dice.next(*WON)
    await table.tap(table.bob, card, "Roll")
    assert not summaries(table)
    await table.tap(table.gm, await details(table, table.gm, card, "Mara"), "Disallow gear")
    assert "1 of 2 succeeded" in summary(table).content


async def test_an_offer_can_be_withdrawn_from_details(table, card):
    await table.do(table.cat, "wid assist", player=table.bob)
    for who in (table.cat, table.bob, table.gm):
        shown = await details(table, who, card, "Bo")
        (withdraw,) = (each for each in labels(shown) if each.startswith("Withdraw"))
    assert labels(await details(table, table.dan, card, "Bo")) == []
    await table.tap(table.gm, shown, withdraw)
    assert "assist" not in text(card)
    table.dice.next(*WON)
    await table.tap(table.bob, card, "Roll")
    assert await table.strain("Cy") == 0


async def test_a_deleted_sheets_test_can_still_be_voided(table, card):
    shown = await details(table, table.gm, card, "Mara")
    form = await table.gm.click(shown, label="Amend…")
    asked = await table.do(table.ann, "character delete", character="Mara")
    await table.tap(table.ann, asked, "Delete")
    sent = table.gm.submit_modal(form, shown_in(form) | {"attribute": "composure"})
    assert "deleted" in await table.refused(sent)
    await table.tap(table.gm, shown, "Void")
    assert "voided Mara's test" in text(table.last())


@pytest.mark.parametrize("quiet", [True, False])
async def test_a_throw_is_shown_and_voided_but_a_held_number_is_not_shown(table, quiet):
    await arm_party(table)
    await add(table, "Goblin", 9, count=2)
    card = await fight(table, table.ann, table.bob, npc="Goblin", quiet=quiet)
    await table.tap(table.bob, card, "7")
    assert "7" not in text(await details(table, table.gm, card, "Bo")).replace(
        str(table.bob.id), ""
    )
    table.dice.next(HIT)
    await pick(table, table.ann, await table.tap(table.ann, card, "5"), "Goblin 1")
    shown = await details(table, table.gm, card, "Mara")
    assert "Distance 2" in text(shown)
    assert labels(shown) == ["Amend…", "Void", "Points…", *FOR_THE_ROUND]
    await table.tap(table.gm, shown, "Void")
    assert "Goblin 1: 6/9 → 9/9" in text(table.last())
    assert labels(shown) == ["Points…", "Excuse", *FOR_THE_ROUND]
