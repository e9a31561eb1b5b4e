"""Every release opens what every earlier one stored, and its posted buttons still work."""

import pytest

from tests.support.table import DAY, HOUR, text


async def test_an_open_challenge_is_finished_on_its_old_pad(table, old):
    await old.tap(table.bob, "pad", "9")
    assert "Attacker wins, 6 damage" in text(table.last())
    assert f"Zoë ({table.ann.mention}) threw 2" in text(table.last())


async def test_what_was_owed_is_sent_and_what_was_due_is_done(table, old):
    assert len(table.saying("changed the gear")) == 1
    table.dice.next(1, 4, 4, 4, 4)
    await table.wait(3 * DAY + 60)
    assert "Bo: Success" in text(table.last())
    assert await table.strain("Zoë") == 4


@pytest.mark.parametrize(
    ("who", "card", "label", "said"),
    [
        ("gm", "reveal", "Swap sides", "Ogre attacks"),
        ("gm", "challenge", "Cancel", "Cancelled"),
        ("gm", "challenge", "Resolve now", "Won by"),
        ("bob", "challenge", "Random", "You threw"),
        ("ann", "result", "Undo", "Failure, 3 strain"),
        ("bob", "call", "Roll", "assists"),
        ("bob", "call", "Assist", "offers to assist"),
        ("ann", "offer", "Withdraw", "Withdrawn"),
    ],
)
async def test_posted_buttons_still_work(table, old, who, card, label, said):
    assert said in text(await old.tap(getattr(table, who), card, label))


async def test_sheets_and_their_export_are_whole(table, old):
    assert "nothing to do" in await table.refuse(
        table.gm, "character import", file=("old.csv", old.export)
    )
    assert "Twisted ankle" in text(await table.do(table.ann, "character show"))
    await table.do(table.gm, "game void", number=2)
    assert await table.strain("Zoë") == 0


@pytest.mark.parametrize("off_for", [20 * DAY])
async def test_deadlines_that_passed_before_the_upgrade_leave_their_time(table, old):
    await table.wait(HOUR)
    assert table.dice.rolled == []
    assert not table.saying(" wins")
    table.dice.next(1, 4, 4, 4, 4)
    await table.wait(3 * DAY)
    assert table.saying("Bo: Success")
