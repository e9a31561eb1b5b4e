"""Nothing waits on someone who has gone, and whoever was helping them has their turn back."""

import pytest

from tests.support import games
from tests.support.lives import forget, full_party, ids, is_dead, not_final, points_of, since
from tests.support.rounds import (
    CLOSE,
    MISS,
    WON,
    fight,
    free_call,
    pick,
    roll,
    summaries,
    summary,
    throw,
)
from tests.support.table import controls, labels, text


@pytest.fixture
async def table(table):
    await games.start(table, table.gm, "The Deep")
    await full_party(table)
    return table


async def remove(table, who):
    await table.do(table.gm, "game edit", remove_player=who)


async def leave(table, who):
    await table.tap(who, await table.do(who, "game status"), "Leave")


async def excuse(table, who):
    await table.do(table.gm, "game excuse", player=who)


async def pass_(table, who):
    await table.tap(who, table.saying("📣")[-1], "Pass")


async def assist(table, who, card, whom):
    asked = await table.tap(who, card, "Assist")
    if asked.ephemeral:
        (label,) = (e["label"] for e in controls(asked)[0]["options"] if whom.name in e["label"])
        await pick(table, who, asked, label)


@pytest.mark.parametrize("go", [remove, leave, forget])
async def test_their_gear_buttons_go_with_them(table, go):
    result = await table.roll(table.ann, *CLOSE)
    buttons = ids(result)
    await go(table, table.ann)
    assert labels(result) == []
    assert [await is_dead(table, table.ann, result, each) for each in buttons] == [True]


@pytest.mark.parametrize("go", [remove, leave, forget])
async def test_a_round_does_not_wait_for_their_gear(table, go):
    card, result = await not_final(table, table.ann)
    await go(table, table.ann)
    await table.wait(1)
    assert len(summaries(table)) == 1
    assert labels(result) == []
    assert "not final" not in f"{text(result)} {text(card)} {text(summary(table))}".lower()
    assert "Settle" not in labels(summary(table))


@pytest.mark.parametrize(("go", "has_thrown"), [(remove, False), (forget, False), (forget, True)])
async def test_no_pad_of_theirs_is_left_live(table, go, has_thrown):
    await fight(table, table.ann, table.bob)
    await table.challenge(table.ann, table.bob)
    pads = [(each, ids(each)[0]) for each in table.dms(table.ann)]
    if has_thrown:
        await table.tap(table.ann, pads[1][0], "7")
    await go(table, table.ann)
    assert [labels(pad) for pad, _ in pads] == [[], []]
    for pad, button in pads:
        await table.stale(table.ann, pad, button)
    assert table.saying("Distance") == []


async def test_nobody_dodges_a_blow_by_leaving_between_their_throw_and_the_reveal(table):
    card = await table.challenge(table.bob, table.ann)
    await table.tap(table.ann, card, "5")
    status = await table.do(table.ann, "game status")
    assert "#1" in await table.refused(table.ann.click(status, label="Leave"))
    await table.tap(table.bob, card, "6")
    assert await points_of(table, "Mara") == "6/10"


async def test_a_cancelled_import_preview_is_freed(table):
    for _ in range(12):
        data = b"name,athleticism,composure,reasoning\nZed,1,2,3\n"
        preview = await table.do(table.ann, "character import", file=("party.csv", data))
        button = ids(preview)[0]
        await table.tap(table.ann, preview, "Cancel")
    assert "Zed" not in "".join(table.dump())
    assert await is_dead(table, table.ann, preview, button)


async def test_a_helper_has_their_turn_back_when_the_one_they_helped_helps_instead(table):
    card = await free_call(table, table.ann, table.bob, table.cat)
    await assist(table, table.bob, card, table.ann)
    await assist(table, table.ann, card, table.cat)
    await roll(table, table.cat, card, (*WON, 4), "Composure")
    assert summaries(table) == []
    assert str(card.id) in text(await table.do(table.bob, "waiting"))


@pytest.mark.parametrize("go", [pass_, excuse, remove, forget])
async def test_a_helper_has_their_turn_back_when_the_one_they_helped_does_not_roll(table, go):
    card = await free_call(table, table.ann, table.bob)
    await assist(table, table.bob, card, table.ann)
    offer = table.last()
    await go(table, table.ann)
    assert (labels(offer), summaries(table)) == ([], [])
    assert sum("bob" in table.pinged(each) for each in since(table, offer)) == 1
    assert str(card.id) in text(await table.do(table.bob, "waiting"))
    await roll(table, table.bob, card, WON, "Composure")
    assert "Bo: Success" in text(summary(table))
    assert await table.strain("Bo") == 0


async def test_a_helper_who_still_helps_someone_else_has_had_their_turn(table):
    card = await free_call(table, table.ann, table.bob, table.cat)
    await assist(table, table.bob, card, table.ann)
    await assist(table, table.bob, card, table.cat)
    await pass_(table, table.ann)
    await roll(table, table.cat, card, (*WON, 4), "Composure")
    assert len(summaries(table)) == 1


async def test_a_helper_who_was_removed_is_not_waited_for(table):
    card = await free_call(table, table.ann, table.bob)
    await assist(table, table.bob, card, table.ann)
    await remove(table, table.bob)
    await pass_(table, table.ann)
    assert len(summaries(table)) == 1


async def test_resolve_now_does_not_wait_again_for_a_helper(table):
    card = await free_call(table, table.ann, table.bob)
    await assist(table, table.bob, card, table.ann)
    await table.tap(table.gm, card, "Resolve now")
    assert len(summaries(table)) == 1
    assert "⏳" not in text(card)


@pytest.mark.parametrize("answer", ["Pass", "Assist"])
async def test_any_answer_ends_being_away(table, answer):
    card = await free_call(table, table.ann, table.bob)
    await table.do(table.bob, "game away")
    await table.tap(table.bob, card, answer)
    assert "🌙" not in await games.status(table)
    await table.tap(table.gm, card, "Resolve now")
    assert table.bob.mention in (await table.tap(table.gm, summary(table), "Again")).content


@pytest.mark.parametrize("game", ["wid", "digits"])
async def test_again_names_whom_it_leaves_out_and_why(table, game):
    party = table.ann, table.bob, table.cat, table.dan
    card = await (table.call(*party, harmless=True) if game == "wid" else fight(table, *party))
    await table.tap(table.gm, card, "Resolve now")
    told = summary(table)
    await table.do(table.ann, "digits points", set=0)
    await table.do(table.bob, "game away")
    await remove(table, table.cat)
    mark = table.last()
    await table.tap(table.gm, told, "Again")
    said = "\n".join(text(each) for each in since(table, mark))
    for who, name, whys in (
        (table.ann, "Mara", ["down"]),
        (table.bob, "Bo", ["away"]),
        (table.cat, "Cy", ["gone", "left"]),
    ):
        lines = [each for each in said.splitlines() if name in each or who.mention in each]
        assert any(why in line.lower() for line in lines for why in whys), said
    assert not {"ann", "bob", "cat"} & {
        name for e in since(table, mark) for name in table.pinged(e)
    }


async def test_a_removed_players_throw_is_not_needed_for_the_round_to_end(table):
    card = await fight(table, table.ann, table.bob)
    await throw(table, table.bob, card, MISS)
    await remove(table, table.ann)
    assert len(summaries(table)) == 1
