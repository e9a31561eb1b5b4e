"""Roll for this, the command on a message, and the link from a roll back to its post."""

import discord
import pytest
from simcord.enums import MessageType

from tests.support import fights, games, posts
from tests.support.forgetting import forget, held_about, on_disk
from tests.support.log import rows_of
from tests.support.posts import (
    link_to,
    offer,
    rate,
    roll_for,
    roll_with,
    seal,
    write,
    write_in_character,
)
from tests.support.rounds import (
    CLOSE,
    HIT,
    LOST,
    ROPE,
    WON,
    add,
    arm_party,
    fight,
    free_call,
    pick,
    quiet_call,
    rank_party,
    submit,
    summary,
)
from tests.support.table import DAY, ResponseMessage, answer, labels, number_of, text

ATTRIBUTES = ["Athleticism", "Composure", "Reasoning"]
SHEET = {"name": "Evie", "best": "reasoning", "worst": "athleticism"}

either_post = pytest.mark.parametrize("by_webhook", [False, True])


@pytest.fixture(autouse=True)
async def party(table):
    await rank_party(table)
    await arm_party(table)


async def anns_post(table, by_webhook, where=None):
    return await (
        write_in_character(table, where) if by_webhook else write(table, table.ann, where)
    )


async def assert_logged(table, post, where=None):
    """The latest result links to the post, in the log and in its file."""
    log = text(await table.do(table.gm, "game log", where=where))
    assert link_to(table, post) in log.splitlines()[1]
    file = await table.do(table.gm, "game log", file=True, where=where)
    assert rows_of(table, file)[-1]["post"] == link_to(table, post)


def count_interactions(table, monkeypatch):
    """A list that gains the name of whoever uses a command or taps."""
    backend, names = table.env.backend, []
    emit = backend.emit

    def counting(event, payload, *rest, **more):
        if event == "INTERACTION_CREATE":
            names.append(payload["member"]["user"]["username"])
        return emit(event, payload, *rest, **more)

    monkeypatch.setattr(backend, "emit", counting)
    return names


@either_post
async def test_a_throw_takes_a_visit_each_one_tap_and_one_message(table, by_webhook, monkeypatch):
    thread = table.thread()
    acted = count_interactions(table, monkeypatch)
    post = await anns_post(table, by_webhook, thread)
    card = await seal(table, table.ann, post=post, where=thread)
    await table.restart(down_for=DAY // 2)
    await rate(table, card, HIT)

    assert acted == ["ann", "ann", "ann", "gm"]
    assert [each.id for each in table.messages(thread)] == [card.id]
    assert "Mara: Success" in text(card)
    assert link_to(table, post) in text(card)
    await assert_logged(table, post, thread)


@either_post
async def test_a_test_takes_one_visit_and_one_message(table, by_webhook, monkeypatch):
    thread = table.thread()
    acted = count_interactions(table, monkeypatch)
    post = await anns_post(table, by_webhook, thread)
    result = await roll_with(table, table.ann, post, where=thread)

    assert acted == ["ann", "ann"]
    assert [each.id for each in table.messages(thread)] == [result.id]
    assert "Mara tests athleticism: Success" in text(result)
    assert link_to(table, post) in text(result)
    await assert_logged(table, post, thread)


async def test_a_gm_amends_a_test_from_its_details_after_a_restart(table):
    result = await roll_with(table, table.ann, await write(table, table.ann))
    await table.restart(down_for=DAY)
    assert labels(await table.tap(table.bob, result, "Details")) == []
    form = await table.gm.click(await table.tap(table.gm, result, "Details"), label="Amend…")
    await submit(table.gm, form, hits=["3"])
    assert "Failure" in text(result)


async def test_gear_keeps_the_link(table):
    post = await write(table, table.ann)
    result = await roll_with(table, table.ann, post, CLOSE)
    await table.tap(table.ann, result, ROPE)
    assert "Success" in text(result)
    assert link_to(table, post) in text(result)


async def test_a_newcomers_first_roll_makes_their_sheet_and_is_for_their_post(table):
    eve = table.join("eve")
    post = await write(table, eve)
    form = await eve.click(await offer(table, eve, post), label="Composure")
    again = answer(await eve.submit_modal(form, SHEET | {"worst": "reasoning"}))
    assert "must differ" in text(again)
    await eve.submit_modal(await eve.click(again, label=labels(again)[0]), SHEET)
    assert "Evie tests composure" in text(table.last())
    assert link_to(table, post) in text(table.last())


async def test_a_newcomer_throws_with_no_sheet(table):
    eve = table.join("eve")
    card = await seal(table, eve, post=await write(table, eve))
    await rate(table, card, HIT)
    assert "Success" in text(card)


@pytest.mark.parametrize("label", ["Reasoning", "Throw"])
async def test_which_character_keeps_the_post(table, label):
    await table.create(table.ann, "Twin")
    room = games.channel(table)
    post = await write(table, table.ann, room)
    which = await table.tap(table.ann, await offer(table, table.ann, post, room), label)
    chosen = await pick(table, table.ann, which, "Twin")
    if label == "Throw":
        await table.tap(table.ann, chosen, "5")
    assert "Twin" in text(table.last(room))
    assert link_to(table, post) in text(table.last(room))


# Answering a call


def _wid(table, quiet):
    if quiet:
        return quiet_call(table, table.ann, attribute="athleticism")
    return table.call(table.ann)


def _free(table, quiet):
    return (quiet_call if quiet else free_call)(table, table.ann)


def _digits(table, quiet):
    return fight(table, table.ann, quiet=quiet)


def _fight(acts):
    return lambda table, quiet: fights.start_fight(table, table.ann, acts=acts, quiet=quiet)


@pytest.mark.parametrize("quiet", [False, True])
@pytest.mark.parametrize(
    ("call", "label"),
    [
        (_wid, "Roll"),
        (_free, "Athleticism"),
        (_digits, "5"),
        (_fight("party"), "5"),
        (_fight("enemies"), "5"),
    ],
)
async def test_a_post_answers_a_call_that_waits_here(table, call, label, quiet):
    await add(table, "Ogre", 30, damage=1)
    await call(table, quiet)
    post = await write(table, table.ann)
    await roll_with(table, table.ann, post, WON if label != "5" else [HIT], label)

    assert link_to(table, post) in text(summary(table))
    assert len(table.saying(f"For [this post](<{link_to(table, post)}>)")) == (0 if quiet else 1)
    await assert_logged(table, post)
    assert "is already" in await table.refused(roll_for(table, table.ann, post))


async def test_a_post_answers_a_challenge_and_again_does_not_inherit_it(table):
    card, post = await table.challenge(), await write(table, table.ann)
    await table.tap(table.ann, await offer(table, table.ann, post), "5")
    assert "is already" in await table.refused(roll_for(table, table.ann, post))
    await table.tap(table.bob, card, "6")
    assert link_to(table, post) in text(table.last())
    await table.tap(table.gm, await table.tap(table.gm, table.last(), "Again"), "Resolve now")
    assert "post" not in text(table.last())


async def test_the_post_outlasts_the_question_of_a_target(table):
    await add(table, "Wolf", 30, count=2, damage=1)
    await fights.start_fight(table, table.ann, acts="party")
    post = await write(table, table.ann)
    question = await table.tap(table.ann, await offer(table, table.ann, post), "5")
    await pick(table, table.ann, question, "Wolf 2")
    assert link_to(table, post) in fights.line_of(summary(table), "Mara")


async def test_of_two_calls_it_asks_which_and_ignores_another_threads(table):
    await table.call(table.ann, where=table.thread())
    first, _ = await table.call(table.ann), await fight(table, table.ann)
    post = await write(table, table.ann)
    which = await offer(table, table.ann, post)
    assert labels(which) == ["#2 athleticism test", "#3 DIGITS throw"]
    await table.tap(table.ann, await table.tap(table.ann, which, "#3 DIGITS throw"), "5")
    assert link_to(table, post) in text(summary(table))
    assert "Roll" in labels(first)


async def test_an_offer_for_a_call_that_has_since_ended_changes_nothing(table):
    card = await table.call(table.ann)
    offered = await offer(table, table.ann, await write(table, table.ann))
    await table.tap(table.gm, card, "Cancel")
    assert "cancelled" in await table.refused(table.ann.click(offered, label="Roll"))


# A GM's call on a post


@pytest.mark.parametrize(("asked", "reply"), [("Composure", "Roll"), ("4 · 70%", "5")])
async def test_a_gm_calls_on_a_posts_author_and_the_next_round_has_no_post(table, asked, reply):
    post = await write(table, table.ann)
    offered = await offer(table, table.gm, post)
    assert labels(offered) == [*ATTRIBUTES, "1 · 10%", "2 · 30%", "3 · 50%", "4 · 70%", "5 · 90%"]
    card = await table.tap(table.gm, offered, asked)
    assert table.pinged(card) or table.dms(table.ann)
    table.dice.next(*(WON if reply == "Roll" else [HIT]))
    await table.tap(table.ann, card, reply)
    assert link_to(table, post) in text(summary(table))
    await assert_logged(table, post)
    await table.tap(table.gm, await table.tap(table.gm, summary(table), "Again"), "Resolve now")
    assert link_to(table, post) not in text(summary(table))


async def test_a_post_that_is_called_on_gets_that_roll_and_no_other(table):
    post = await write(table, table.ann)
    plain = await offer(table, table.ann, post)
    await fight(table, table.ann)
    other_call = await offer(table, table.ann, post)
    offered = await offer(table, table.gm, post)
    await table.tap(table.gm, await offer(table, table.gm, post), "Composure")
    for who, on, label in (
        (table.gm, offered, "Reasoning"),
        (table.ann, plain, "Reasoning"),
        (table.ann, plain, "Throw"),
        (table.ann, other_call, "5"),
    ):
        assert "#2 already calls on" in await table.refused(who.click(on, label=label))
    assert "#2 composure test" in text(await offer(table, table.ann, post))


# Bad input


@either_post
async def test_a_post_has_one_roll_until_that_is_voided_or_cancelled(table, by_webhook):
    post = await anns_post(table, by_webhook)
    stale = await offer(table, table.ann, post)

    async def assert_taken(by):
        taken = f"#{number_of(by)} is already"
        assert taken in await table.refused(roll_for(table, table.ann, post))
        for label in ("Composure", "Throw"):
            assert taken in await table.refused(table.ann.click(stale, label=label))

    await assert_taken(await roll_with(table, table.ann, post, LOST))
    await table.do(table.gm, "game void", number=1)
    await assert_taken(card := await seal(table, table.ann, post=post))
    await table.tap(table.ann, card, "Cancel")
    await rate(table, card := await seal(table, table.ann, post=post))
    await assert_taken(card)
    await table.do(table.gm, "game void", number=number_of(card))
    assert labels(await offer(table, table.ann, post)) == [*ATTRIBUTES, "Throw"]


async def test_two_pads_for_one_post_make_one_throw(table):
    post = await write(table, table.ann)
    pad = await table.tap(table.ann, await offer(table, table.ann, post), "Throw")
    await seal(table, table.ann, post=post)
    assert "is already" in await table.refused(table.ann.click(pad, label="9"))


async def test_someone_elses_roll_on_a_post_by_an_unknown_name_does_not_use_it_up(table):
    post = await write_in_character(table, name="A stranger")
    await roll_with(table, table.bob, post)
    assert "Mara" in text(await roll_with(table, table.ann, post))


async def test_someone_elses_post_is_refused(table):
    for post in (await write(table, table.ann), await write_in_character(table)):
        assert "someone else's post" in await table.refused(roll_for(table, table.bob, post))


async def test_what_is_no_players_post_is_refused(table):
    backend, ann = table.env.backend, table.ann

    def made(author, **how):
        return ResponseMessage(
            table.env, backend.create_message(table.channel.id, author.id, "Hi", **how)
        )

    other_bot = table.guild.add_member(table.env.create_user("dicey", bot=True))
    for message, why in (
        (made(ann, message_type=MessageType.PINS_ADD), "Discord's own notices"),
        (made(ann, message_type=MessageType(21)), "this thread's channel"),
        (await table.roll(ann), "my own cards"),
        (await seal(table, ann), "my own cards"),
        (made(other_bot), "another bot's"),
    ):
        for who in (ann, table.gm):
            assert why in await table.refused(roll_for(table, who, message))


async def test_a_post_that_is_deleted_before_the_roll_gets_none(table):
    post = await write(table, table.ann)
    plain, gms = await offer(table, table.ann, post), await offer(table, table.gm, post)
    pad = await table.tap(table.ann, await offer(table, table.ann, post), "Throw")
    await table.call(table.ann)
    answering = await offer(table, table.ann, post)
    await table.ann.delete(post)
    for who, on, label in (
        (table.ann, plain, "Composure"),
        (table.ann, pad, "5"),
        (table.ann, answering, "Roll"),
        (table.gm, gms, "Composure"),
    ):
        assert "has been deleted" in await table.refused(who.click(on, label=label))


async def test_deleting_a_post_after_its_roll_undoes_nothing(table):
    tested, thrown = await write(table, table.ann), await write(table, table.ann)
    await roll_with(table, table.ann, tested, LOST)
    card = await seal(table, table.ann, post=thrown)
    for post in (tested, thrown):
        await table.ann.delete(post)
    await rate(table, card, HIT)
    assert ("Success" in text(card), await table.strain("Mara")) == (True, 4)


# What the bot needs and keeps


async def test_it_needs_no_intent_and_goes_on_if_the_post_cannot_be_read(table):
    assert table.env.bot.intents == discord.Intents(guilds=True)
    post = await write(table, table.ann)
    path = f"/channels/{table.channel.id}/messages/{post.id}"
    table.env.inject_error("GET", path, status=403, code=50001, times=None)
    assert link_to(table, post) in text(await roll_with(table, table.ann, post))


async def rolled_posts(table):
    """Ann's posts, with a test, a called test, a called throw, an open call and a sealed throw."""
    written = [await write(table, table.ann) for _ in range(5)]
    await roll_with(table, table.ann, written[0])
    await seal(table, table.ann, post=written[1])
    await table.call(table.ann)
    await roll_with(table, table.ann, written[2], label="Roll")
    await fight(table, table.ann)
    await roll_with(table, table.ann, written[3], [HIT], "5")
    await table.tap(table.gm, await offer(table, table.gm, written[4]), "Composure")
    assert all(held_about(table, each) for each in written)
    assert b"Secretledge" not in on_disk(table)
    return written


async def test_forget_removes_the_ids_of_posts(table):
    written = await rolled_posts(table)
    await forget(table, table.ann)
    assert not [line for each in (table.ann, *written) for line in held_about(table, each)]


async def test_the_purge_removes_them_and_sealed_throws(table):
    written = await rolled_posts(table)
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    await table.wait(31 * DAY)
    assert not [line for each in (table.ann, *written) for line in held_about(table, each)]
    assert table.query("SELECT * FROM participants") == []


async def test_every_control_can_be_played(table):
    await posts.every_control(table)
    assert table.query("SELECT count(*) FROM rounds WHERE status = 'open'") == [(0,)]


async def test_a_second_post_in_a_fights_round_defends_and_leaves_the_attacks_link(table):
    await add(table, "Ogre", 30, damage=3)
    card = await fights.start_fight(table, table.ann, table.bob)
    first = await write(table, table.ann)
    table.dice.next(HIT)
    await table.ann.click(await offer(table, table.ann, first), label="5")
    offered = await offer(table, table.ann, await write(table, table.ann))
    assert "Pass" not in labels(offered)
    await table.ann.click(offered, label="8")
    await table.tap(table.gm, card, "Resolve now")
    assert link_to(table, first) in text(summary(table))
    assert "Ogre misses (8 v 1)" in text(summary(table))
