"""Each roll is for the post that it was made or called for, and no post gets two."""

import pytest

from tests.support.posts import link_to, offer, rate, roll_with, seal, write
from tests.support.rounds import WON, free_call, rank_party, void
from tests.support.table import labels


@pytest.fixture(autouse=True)
async def sheets(table):
    await rank_party(table)


def standing_rolls(table, post):
    tests = table.query("SELECT number FROM tests WHERE post_id = ? AND NOT void", post.id)
    throws = "SELECT number FROM exchanges WHERE attacker_post_id = ? AND NOT void"
    return len(tests) + len(table.query(throws, post.id))


async def test_a_menu_opened_before_a_call_does_not_take_its_roll_from_its_post(table):
    called, other = await write(table, table.bob), await write(table, table.bob)
    offered = await offer(table, table.bob, other)
    await table.tap(table.gm, await offer(table, table.gm, called), "Athleticism")
    table.dice.next(*WON)
    await table.tap(table.bob, offered, "Athleticism")
    assert (standing_rolls(table, called), standing_rolls(table, other)) == (1, 0)


async def test_a_post_that_passed_does_not_get_two_rolls(table):
    card, post = await free_call(table, table.bob, table.ann), await write(table, table.bob)
    await table.bob.click(await offer(table, table.bob, post), label="Pass")
    await rate(table, await seal(table, table.bob, post=post))
    table.dice.next(*WON)
    await table.tap(table.bob, card, "Athleticism")
    assert standing_rolls(table, post) == 1


async def test_a_plain_call_is_not_bound_to_the_post_of_a_voided_roll(table):
    await table.call(table.bob)
    await void(
        table, await roll_with(table, table.bob, await write(table, table.bob), label="Roll")
    )
    later = await write(table, table.bob)
    result = await roll_with(table, table.bob, later, label="Roll")
    assert table.replies_to(result) == later.id


async def test_a_challenge_links_to_the_defenders_post_too(table):
    await table.challenge(table.ann, table.bob)
    for who in (table.ann, table.bob):
        post = await write(table, who)
        await who.click(await offer(table, who, post), label="5")
    assert table.saying(f"Bo: [the post](<{link_to(table, post)}>)")


async def test_a_post_can_answer_the_sixth_open_call(table):
    for _ in range(6):
        await table.call(table.bob)
    offered = await offer(table, table.bob, await write(table, table.bob))
    assert "#6 athleticism test" in labels(offered)


async def test_a_post_whose_assist_is_withdrawn_does_not_get_two_rolls(table):
    card, post = await free_call(table, table.ann, table.bob), await write(table, table.ann)
    assist = await table.tap(table.ann, await offer(table, table.ann, post), "Assist")
    await rate(table, await seal(table, table.ann, post=post))
    await table.tap(table.ann, assist, "Withdraw")
    await table.tap(table.ann, card, "Athleticism")
    assert standing_rolls(table, post) == 1


async def test_a_roll_through_a_posts_menu_is_for_that_post_after_a_pass(table):
    card, post = await free_call(table, table.ann, table.bob), await write(table, table.ann)
    offered = await offer(table, table.ann, post)
    await table.tap(table.ann, card, "Pass")
    await table.tap(table.ann, offered, "Athleticism")
    assert standing_rolls(table, post) == 1
