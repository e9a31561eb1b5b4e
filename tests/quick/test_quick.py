"""Quick games, in a server and in the bot's own DM. test_user_installs.py has the rest."""

import discord
import pytest
from simcord import UserHandle

from tests.support.quick import PAD, block_an_answer, kept
from tests.support.table import DAY, answer, id_of, labels, text


async def start(table, who=None, rating=3, **options):
    card = await table.do(who or table.ann, "quick digits", rating=rating, **options)
    assert not card.ephemeral, card.content
    return card


async def finished(table, **options):
    """Ann has thrown 7, and Bob 9."""
    card = await start(table, **options)
    await table.tap(table.ann, card, "7")
    await table.tap(table.bob, card, "9")
    return card


async def test_two_people_throw_in_secret_and_the_card_becomes_the_result(table):
    ann, bob = table.ann, table.bob
    joined = table.query("SELECT * FROM servers")  # the bot notes each server that it joins
    card = await start(table, opponent=bob, stakes="The last biscuit")
    assert f"<@{ann.id}> attacks <@{bob.id}> at rating 3" in card.content
    assert (labels(card), table.pinged(card)) == (PAD, {"bob"})

    (confirmation,) = (await ann.click(card, label="7")).followups
    assert confirmation.ephemeral
    assert "You threw 7" in text(confirmation)
    assert f"<@{ann.id}> has thrown.\n⏳ Waiting for <@{bob.id}> to throw" in card.content
    assert "7" not in text(card).replace(str(ann.id), "").replace(str(bob.id), "")

    (reveal,) = (await bob.click(card, label="9")).followups
    for message in (card, reveal):
        assert f"Attacker wins. <@{ann.id}> beats <@{bob.id}>." in text(message)
        assert "Attack 7, defence 9.\n-# Distance 3 at rating 3" in text(message)
    assert "The last biscuit" in text(card)
    assert (labels(card), len(card.attachments)) == (["Again"], 1)
    assert (reveal.ephemeral, table.pinged(reveal)) == (False, {"ann"})
    assert (kept(table), table.dms(bob)) == (0, [])
    assert table.query("SELECT * FROM servers") == joined
    assert table.query("SELECT * FROM messages") == []


async def test_the_first_other_person_to_throw_takes_the_open_seat(table):
    card = await start(table, defend=True, rating=1)
    assert "Anyone else: throw to attack" in card.content
    await table.tap(table.cat, card, "2")
    assert f"<@{table.cat.id}> attacks <@{table.ann.id}>" in card.content

    assert "Both seats" in await table.refused(table.bob.click(card, label="5"))
    table.dice.next(3)
    await table.tap(table.ann, card, "Random")

    assert f"Defender wins. <@{table.ann.id}> beats <@{table.cat.id}>" in text(card)
    assert "Attack 2, defence 3" in text(card)
    assert table.pinged(table.last()) == {"cat"}


async def test_a_first_throw_is_final_and_does_not_take_the_other_seat(table):
    card = await start(table)
    await table.tap(table.ann, card, "7")

    (told,) = (await table.ann.click(card, label="2")).followups
    await table.tap(table.bob, card, "7")

    assert (told.ephemeral, text(told)) == (True, "You threw 7, and a first throw is final.")
    assert "Critical success" in card.content


async def test_in_its_own_dm_the_bot_plays_and_plays_again(table):
    card = answer(await table.ann.user.slash("quick digits", rating=2, defend=True))
    assert f"The bot attacks <@{table.ann.id}>" in card.content
    table.dice.next(10)
    await table.tap(table.ann, card, "1")

    assert "Attacker wins. The bot beats" in text(card)
    assert len(table.dms(table.ann)) == 1
    assert "The bot attacks" in (await table.tap(table.ann, card, "Again")).content


async def test_the_bot_can_be_named_anywhere_and_nobody_takes_its_seat(table):
    card = await start(table, opponent=table.bot)

    assert "Both seats" in await table.refused(table.bob.click(card, label="5"))
    await table.tap(table.ann, card, "5")

    assert labels(card) == ["Again"]


async def test_bad_input_is_refused_privately(table):
    ann = table.ann
    robot = table.guild.add_member(table.env.create_user("robot", bot=True))
    stranger = UserHandle(table.env, table.env.backend.users[table.env.create_user("eve").id])

    def digits(**options):
        return table.refuse(ann, "quick digits", rating=3, **options)

    assert "both sides" in await digits(opponent=ann)
    assert "is a bot" in await digits(opponent=robot)
    assert "isn't in this server" in await digits(opponent=stranger)
    assert "at most 500" in await digits(stakes="x" * 501)
    assert "is a bot" in await table.refuse(ann, "quick wid", rank=1, player=table.bot)
    assert "at most 500" in await table.refuse(ann, "quick wid", rank=1, reason="x" * 501)
    in_dm = ann.user.slash("quick digits", rating=3, opponent=table.bob.user)
    assert "can't see this DM" in await table.refused(in_dm)


async def test_a_hundred_open_games_are_the_most_and_count_only_against_their_caller(table):
    for _ in range(100):
        card = await start(table, opponent=table.bob)

    assert "100 quick games" in await table.refuse(table.ann, "quick digits", rating=3)
    assert "100" in await table.refuse(table.ann, "quick wid", rank=1, player=table.bob)
    assert not (await table.do(table.ann, "quick wid", rank=1)).ephemeral
    await start(table, table.bob)
    await table.tap(table.ann, card, "Cancel")
    await start(table)


async def test_either_player_cancels_and_no_throw_is_shown(table):
    card = await start(table, opponent=table.bob)
    three = id_of(card, "3")
    await table.tap(table.ann, card, "7")

    assert "Only the people" in await table.refused(table.cat.click(card, label="Cancel"))
    await table.tap(table.bob, card, "Cancel")

    assert card.content.endswith("Cancelled. No throw was revealed.")
    assert (labels(card), kept(table)) == ([], 0)
    assert "is over" in await table.refused(table.stale(table.bob, card, three))


async def test_again_keeps_the_sides_for_either_player_and_goes_on_once(table):
    ann, bob = table.ann, table.bob
    card = await finished(table, rating=4)
    await table.restart(down_for=400 * DAY)
    assert "Only its players" in await table.refused(table.cat.click(card, label="Again"))

    again = id_of(card, "Again")
    sequel, second = map(answer, await table.at_once(card, (bob, again), (ann, again)))

    assert f"<@{ann.id}> attacks <@{bob.id}> at rating 4" in sequel.content
    assert (labels(sequel), table.pinged(sequel)) == (PAD, {"ann"})
    assert second.ephemeral
    assert "already gone on" in second.content
    assert "Attacker wins" in card.content


async def test_again_on_an_old_card_does_not_fork_a_game_whose_sequel_is_over(table):
    card = await finished(table)
    sequel = await table.tap(table.ann, card, "Again")
    await table.tap(table.ann, sequel, "1")
    await table.tap(table.bob, sequel, "2")
    await table.restart(down_for=400 * DAY)

    assert kept(table) == 0
    assert "already gone on" in await table.refused(table.bob.click(card, label="Again"))
    assert labels(await table.tap(table.bob, sequel, "Again")) == PAD


async def test_again_works_once_more_if_its_sequel_was_cancelled_or_never_seen(table):
    card = await finished(table)
    await table.tap(table.bob, await table.tap(table.ann, card, "Again"), "Cancel")
    block_an_answer(table)
    (told,) = (await table.ann.click(card, label="Again")).followups

    assert (told.ephemeral, "AutoMod" in told.content) == (True, True)
    assert labels(await table.tap(table.bob, card, "Again")) == PAD


@pytest.mark.parametrize("embeds", [True, False])
@pytest.mark.parametrize(
    "stakes", ["1. **a** \\ \\* [b](https://c.d) @everyone <t:1>", "> שלום", "\\" * 500, ""]
)
async def test_again_reads_the_stakes_back_from_the_card(table, stakes, embeds):
    channel = table.guild.create_text_channel(
        "plain",
        overwrites={table.guild.default_role: discord.PermissionOverwrite(embed_links=embeds)},
    )
    card = await finished(table, where=channel, **{"stakes": stakes} if stakes else {})
    assert bool(card.embeds) == bool(embeds and stakes)

    await table.tap(table.bob, card, "Again")

    assert table.query("SELECT note FROM quick_games") == [(stakes,)]


async def test_a_test_is_rolled_at_once_and_nothing_is_kept(table):
    before = table.dump()
    table.dice.next(3, 1, 1, 2, 4)

    card = await table.do(
        table.ann,
        "quick wid",
        rank=2,
        hits_needed=3,
        expertise=True,
        item_count=1,
        assisted=True,
        reason="Leap the gap",
    )

    assert text(card).splitlines() == [
        f"🎲 <@{table.ann.id}> rolls: Success, 3 strain.",
        "The helper takes 1 strain.",
        "> Leap the gap",
        "Dice: 3→4 hit · 1 fumble · 1 fumble · 2 fumble · 4 hit",
        "Expertise adds a hit.",
        "You may fail instead: 2→3, 2 strain.",
        "-# Rank 2 · 3 hits needed · expertise · 1 item · assisted",
    ]
    assert (card.ephemeral, len(card.attachments), table.pinged(card)) == (False, 1, set())
    assert table.dump() == before


async def test_only_the_player_who_was_asked_rolls_and_the_caller_is_told(table):
    ann, bob = table.ann, table.bob
    card = await table.do(ann, "quick wid", rank=3, player=bob, harmless=True)
    assert (labels(card), table.pinged(card)) == (["Roll", "Cancel"], {"bob"})
    for other in (ann, table.cat):
        assert f"for <@{bob.id}>" in await table.refused(other.click(card, label="Roll"))
    await table.restart()

    table.dice.next(1, 1, 2, 4)
    roll = id_of(card, "Roll")
    await table.at_once(card, (bob, roll), (bob, roll))

    _, reveal = table.messages()
    for message in (card, reveal):
        assert f"<@{bob.id}> rolls: Failure, no strain." in text(message)
    assert table.pinged(reveal) == {"ann"}
    assert (labels(card), kept(table), table.dice.rolled) == ([], 0, [1, 1, 2, 4])


async def test_a_result_goes_without_its_picture_where_uploads_are_refused(table):
    card = await start(table, opponent=table.bot)

    def refuse_an_upload():
        table.env.inject_error("POST", "/interactions/*", status=403, code=400001, times=1)

    refuse_an_upload()
    await table.tap(table.ann, card, "5")
    refuse_an_upload()
    rolled = await table.do(table.ann, "quick wid", rank=1)

    assert (labels(card), card.attachments, kept(table)) == (["Again"], [], 0)
    assert ("Dice" in text(rolled), rolled.attachments, rolled.ephemeral) == (True, [], False)


async def test_a_result_that_cannot_be_deleted_is_not_apologised_for(table):
    card = await start(table, opponent=table.bot)
    table.query(
        "CREATE TRIGGER stuck BEFORE DELETE ON quick_games BEGIN SELECT raise(FAIL, 'no'); END"
    )

    thrown = await table.ann.click(card, label="5")

    assert (labels(card), thrown.followups, kept(table)) == (["Again"], [], 1)


async def test_a_call_for_a_test_can_be_cancelled(table):
    card = await table.do(table.ann, "quick wid", rank=3, player=table.bob)

    await table.tap(table.ann, card, "Cancel")

    assert "Cancelled" in card.content
    assert (labels(card), kept(table), table.dice.rolled) == ([], 0, [])


async def test_forgetting_deletes_every_game_that_a_person_is_in(table):
    ann, bob = table.ann, table.bob
    await start(table)
    await table.do(bob, "quick wid", rank=1, player=ann)
    await table.tap(ann, await start(table, bob), "4")
    others = await start(table, bob, opponent=table.cat)

    await table.tap(ann, await table.do(ann, "game forget"), "Forget me")

    assert str(ann.id) not in "".join(table.dump())
    assert kept(table) == 1
    await table.tap(bob, others, "1")
    assert "has thrown" in others.content


async def test_a_game_lasts_ninety_days_in_silence(table):
    card = await start(table, opponent=table.bob)
    await table.restart(down_for=90 * DAY - 600)
    await table.tap(table.ann, card, "7")
    assert kept(table) == 1

    await table.wait(900)

    assert (kept(table), len(table.messages()), table.dms(table.bob)) == (0, 1, [])
    assert "90 days" in await table.refused(table.bob.click(card, label="3"))
