"""Quick games where the bot is not: Ann has added the app to her account, and the rest only tap."""

import asyncio
from contextlib import nullcontext

import discord
import pytest

from tests.support.scene import PURGES, late, stuck
from tests.support.standin import stuck_disk
from tests.support.standin.entities import EVERYONE
from tests.support.standin.faults import Fault
from tests.support.standin.interactions import Answer
from tests.support.standin.waiting import until

GAMES = "SELECT * FROM quick_games"
ACCOUNT_LINK = "scope=applications.commands&integration_type=1"


@pytest.fixture
async def scene(unstarted):
    scene = unstarted
    scene.world.allow_user_install()
    scene.ann.has_app = True
    scene.group = scene.world.add_group_dm()
    await scene.start_as(stuck_disk.ENTRY)
    scene.standin.requests.clear()
    return scene


async def start(scene, where=None, **options):
    started = scene.players.slash(
        scene.ann, where or scene.group, "quick digits", rating=3, **options
    )
    return (await started).message


async def half_thrown(scene, where=None):
    """Ann has thrown 7 against Bob."""
    card = await start(scene, where, opponent=scene.bob)
    thrown = await scene.players.click(scene.ann, card, "7")
    await until(lambda: thrown.followups)
    return card


async def told_once(scene, card):
    """Wait for the game to be deleted, which comes last, and check that Bob's 9 stood."""
    await until(lambda: not scene.rows(GAMES))
    _, reveal = card.channel.messages
    assert "Attack **7**, defence **9**" in card.content
    assert (reveal.content, list(card.buttons)) == (card.content, ["Again"])


async def unanswered(scene, card, label, who=None):
    """Bob or `who` taps, Discord takes none of the answers, and the bot is restarted."""
    window, scene.world.answer_window = scene.world.answer_window, 0
    scene.players.click(who or scene.bob, card, label)
    await until(lambda: "An answer was lost" in scene.bot.log())
    await scene.bot.terminate()
    scene.world.answer_window = window
    await scene.bot.start()


def dice_on(message):
    return next(line for line in message.text.splitlines() if line.startswith("Dice"))


def failed(scene):
    return [each.route for each in scene.standin.requests if each.status >= 400]


def leave_only_the_user_install(scene):
    scene.world.remove_guild(scene.guild)
    scene.guild.has_commands = False


def installs(scene):
    return {
        each["name"]: (each["integration_types"], each["contexts"]) for each in scene.world.commands
    }


async def test_the_user_install_is_registered_only_while_the_application_has_it(unstarted):
    scene = unstarted
    await scene.bot.start()
    before = installs(scene)
    assert all(each == ([0], [0, 1]) for each in before.values())
    assert ACCOUNT_LINK not in scene.bot.log()

    scene.world.allow_user_install()
    await scene.restart_much_later()
    assert installs(scene) == before | {"quick": ([0, 1], [0, 1, 2])}
    assert f"client_id={scene.world.bot.id}&{ACCOUNT_LINK}" in scene.bot.log()

    scene.world.application.clear()
    await scene.restart_much_later()
    assert installs(scene) == before


async def test_two_people_finish_a_week_and_a_kill_apart_by_answers_alone(scene):
    card = await half_thrown(scene)
    await scene.bot.kill()
    scene.world.interactions.clear()  # every token has expired
    await scene.start_as("tests.support.altered:a_week_fast")

    last = await scene.players.click(scene.bob, card, "9")
    await told_once(scene, card)
    sequel = (await scene.players.click(scene.bob, card, "Again")).message

    assert last.answer is Answer.UPDATE
    assert card.attachments
    assert not any("**7**" in text for text in card.versions[:-1])
    assert (sequel.ephemeral, "Random" in sequel.buttons) == (False, True)
    logging_in = {"login", "application", "get_commands", "gateway"}
    assert {each.route for each in scene.standin.requests} - logging_in == {"callback", "followup"}


async def test_a_secret_roll_is_revealed_a_week_and_a_kill_later_with_the_same_dice(scene):
    rolled = await scene.players.slash(scene.ann, scene.group, "quick wid", rank=2, secret=True)
    (told,) = await until(lambda: rolled.followups)
    card = rolled.message
    await scene.bot.kill()
    scene.world.interactions.clear()
    await scene.start_as("tests.support.altered:a_week_fast")

    refused = await scene.players.click(scene.bob, card, "Reveal")
    peeked = await scene.players.click(scene.ann, card, "Peek")
    await scene.players.click(scene.ann, card, "Reveal")
    await until(lambda: not scene.rows(GAMES))

    assert all(each.ephemeral for each in (told, refused.message, peeked.message))
    assert dice_on(card) == dice_on(told) == dice_on(peeked.message)
    assert ["Dice" in text for text in card.versions] == [False, True]
    assert scene.group.messages == [card]


async def test_a_secret_roll_is_not_told_while_its_card_is_in_doubt(scene):
    scene.faults.once(Fault.HTTP_503, "followup")

    (rolled,) = await late(
        scene, lambda: scene.players.slash(scene.ann, scene.group, "quick wid", rank=1, secret=True)
    )
    await scene.bot.terminate()

    assert ["try again" in each.content for each in rolled.replies] == [True]
    assert scene.group.messages == []


async def test_a_secret_throw_is_told_only_once_its_card_says_that_it_was_made(scene):
    thread = scene.world.add_thread(scene.channel)
    card = await start(scene, thread, secret=True)
    scene.world.archive(thread)
    unmarked = await scene.players.click(scene.ann, card, "7")
    scene.world.reopen(thread)

    marked = await scene.players.click(scene.ann, card, "Cancel")
    (told,) = await until(lambda: marked.followups)

    assert [each.text.endswith("again to see the result.") for each in unmarked.replies] == [True]
    assert (told.ephemeral, "Attack **7**" in told.content) == (True, True)
    assert list(card.buttons) == ["Peek", "Reveal"]


async def test_a_reveal_that_was_never_shown_is_shown_by_the_next(scene):
    rolled = await scene.players.slash(scene.ann, scene.group, "quick wid", rank=2, secret=True)
    (told,) = await until(lambda: rolled.followups)
    await unanswered(scene, rolled.message, "Reveal", scene.ann)

    await scene.players.click(scene.ann, rolled.message, "Reveal")

    assert dice_on(rolled.message) == dice_on(told)


async def test_simultaneous_taps_fill_the_open_seat_once(scene):
    card = await start(scene)
    friends = [scene.world.add_user(f"Friend {at}") for at in range(8)]

    taps = await asyncio.gather(*(scene.players.click(each, card, "9") for each in friends))

    (seated,) = [each for each in taps if each.answer is Answer.UPDATE]
    assert sum(each.message.ephemeral and "Both seats" in each.content for each in taps) == 7
    assert [row["other_id"] for row in scene.rows(GAMES)] == [seated.user.id]
    assert f"<@{seated.user.id}> has thrown" in card.content


async def test_a_slow_first_answer_cannot_cover_the_result(scene):
    card = await start(scene)
    scene.faults.retry_after = 0.5
    scene.faults.once(Fault.HTTP_429, "callback")

    first = scene.players.click(scene.ann, card, "7")
    await until(lambda: any(each.fault for each in scene.requests("callback")))
    await asyncio.gather(first, scene.players.click(scene.bob, card, "9"))

    await told_once(scene, card)


@pytest.mark.parametrize("fault", [Fault.HTTP_503, Fault.ACCEPT_THEN_500, Fault.ACCEPT_THEN_DROP])
async def test_a_failed_answer_still_shows_the_result_once(scene, fault):
    card = await half_thrown(scene)
    scene.faults.once(fault, "callback")

    await scene.players.click(scene.bob, card, "9")

    await told_once(scene, card)


@pytest.mark.parametrize(("who", "label"), [("bob", "2"), ("ann", "Cancel")])
async def test_a_result_that_was_never_shown_is_shown_by_the_next_tap(scene, who, label):
    card = await half_thrown(scene)
    await unanswered(scene, card, "9")
    assert "Waiting" in card.content
    assert failed(scene) == ["callback"]

    await scene.players.click(getattr(scene, who), card, label)

    await told_once(scene, card)


async def test_a_card_that_cannot_be_edited_leaves_the_result_with_its_player(scene):
    thread = scene.world.add_thread(scene.channel)
    card, other = await half_thrown(scene, thread), await start(scene, thread)
    scene.world.archive(thread)

    told = await scene.players.click(scene.bob, card, "9")
    cancelled = await scene.players.click(scene.ann, other, "Cancel")

    assert told.message.ephemeral
    assert all(words in told.content for words in ("Attacker wins", "Tap the card again"))
    assert "It's cancelled" in cancelled.content
    assert [row["other_throw"] for row in scene.rows(GAMES)] == [9]


async def test_dice_that_were_never_shown_are_not_rolled_again(scene):
    asked = await scene.players.slash(scene.ann, scene.group, "quick wid", rank=2, player=scene.bob)
    await unanswered(scene, asked.message, "Roll")
    (stored,) = scene.rows("SELECT replace(trim(dice, '[]'), ',', '') AS dice FROM quick_games")

    await scene.players.click(scene.bob, asked.message, "Roll")

    assert dice_on(asked.message).split("**")[1::2] == stored["dice"].split()


async def test_again_deletes_a_game_that_a_kill_left_behind_its_result(scene):
    card = await half_thrown(scene)
    scene.faults.after("callback", scene.bot.kill_now)
    await scene.players.click(scene.bob, card, "9")
    await scene.restart_much_later()

    await scene.players.click(scene.ann, card, "Again")

    assert "Attacker wins" in card.content
    assert [row["caller_throw"] for row in scene.rows(GAMES)] == [None]


@pytest.mark.parametrize("fault", [Fault.HTTP_503, Fault.ACCEPT_THEN_DROP])
async def test_a_new_card_arrives_once_though_its_answer_fails(scene, fault):
    scene.faults.once(fault, "callback")

    card = await start(scene)
    await scene.bot.terminate()

    assert (scene.group.messages, len(scene.rows(GAMES))) == ([card], 1)


async def test_a_whole_game_can_be_late(scene):
    players, ann, bob = scene.players, scene.ann, scene.bob
    (started,) = await late(
        scene, lambda: players.slash(ann, scene.group, "quick digits", rating=3)
    )
    (card,) = scene.group.messages

    first, last = await late(
        scene, lambda: players.click(ann, card, "7"), lambda: players.click(bob, card, "9")
    )
    await told_once(scene, card)
    again, bystander = await late(
        scene,
        lambda: players.click(bob, card, "Again"),
        lambda: players.click(scene.gm, card, "Again"),
    )

    assert all(each.deferred for each in (started, first, last, again, bystander))
    assert [(each.ephemeral, "**7**" in each.content) for each in first.followups] == [(True, True)]
    assert not any("**7**" in text for text in card.versions[:-1])
    assert scene.group.messages[2:] == again.replies
    assert bystander.message.ephemeral
    assert not scene.standin.limited_requests()


async def test_a_late_card_that_is_lost_is_owned_up_to(scene):
    scene.faults.once(Fault.HTTP_503, "followup")

    (rolled,) = await late(
        scene, lambda: scene.players.slash(scene.ann, scene.group, "quick wid", rank=1)
    )

    assert (rolled.message.ephemeral, "try again" in rolled.content) == (True, True)


async def test_a_card_that_only_its_caller_would_see_is_refused(scene):
    scene.ann.permissions = EVERYONE & ~discord.Permissions(use_external_apps=True)
    scene.world.remove_guild(scene.guild)
    assert not (await start(scene, scene.channel)).ephemeral  # the server still has the commands
    scene.guild.has_commands = False

    rolled = await scene.players.slash(scene.ann, scene.channel, "quick wid", rank=1)

    for refusal in (await start(scene, scene.channel), rolled.message):
        assert "Use External Apps" in refusal.content
    assert len(scene.rows(GAMES)) == 1


async def test_again_is_refused_to_a_player_whose_card_would_be_private(scene):
    leave_only_the_user_install(scene)
    card = await half_thrown(scene, scene.channel)
    await scene.players.click(scene.bob, card, "9")
    await told_once(scene, card)
    scene.bob.permissions = EVERYONE & ~discord.Permissions(use_external_apps=True)

    assert "Use External Apps" in (await scene.players.click(scene.bob, card, "Again")).content
    assert not (await scene.players.click(scene.ann, card, "Again")).message.ephemeral


async def test_the_card_alone_tells_a_result_whose_follow_up_is_forced_private(scene):
    leave_only_the_user_install(scene)
    scene.bob.permissions = EVERYONE & ~discord.Permissions(use_external_apps=True)
    card = await half_thrown(scene, scene.channel)
    asked = await scene.players.slash(
        scene.ann, scene.channel, "quick wid", rank=2, player=scene.bob
    )

    taps = [
        await scene.players.click(scene.bob, card, "9"),
        await scene.players.click(scene.bob, asked.message, "Roll"),
    ]
    await until(lambda: not scene.rows(GAMES))

    assert scene.channel.messages == [card, asked.message]
    for tap in taps:
        (private,) = tap.followups
        assert (private.ephemeral, private.content) == (True, tap.source.content)
    assert all(words in card.content for words in ("Attacker wins", "**7**", "**9**"))
    assert all(words in asked.message.text for words in ("strain", "Dice: "))


@pytest.mark.parametrize("is_late", [False, True])
async def test_a_card_that_automod_blocks_is_explained_and_its_game_is_not_kept(scene, is_late):
    scene.guild.blocked_words = ("turnip",)

    def start_it():
        return scene.players.slash(
            scene.ann, scene.channel, "quick digits", rating=3, stakes="A turnip"
        )

    (told,) = await late(scene, start_it) if is_late else [await start_it()]
    await scene.bot.terminate()

    assert [(each.ephemeral, "AutoMod" in each.content) for each in told.replies] == [(True, True)]
    assert "doesn't count" in told.content
    assert (scene.channel.messages, scene.rows(GAMES), len(failed(scene))) == ([], [], 1)


async def test_a_game_goes_on_without_stakes_that_automod_has_come_to_block(scene):
    card = await start(scene, scene.channel, opponent=scene.bob, stakes="A turnip")
    scene.guild.blocked_words = ("turnip",)

    await scene.players.click(scene.ann, card, "7")
    last = await scene.players.click(scene.bob, card, "9")

    await told_once(scene, card)
    assert (last.message.ephemeral, "AutoMod" in last.content) == (True, True)


async def test_a_blocked_answer_at_a_table_is_explained_and_its_action_stands(scene):
    def do(command, **options):
        return scene.players.slash(scene.ann, scene.channel, command, **options)

    scene.guild.blocked_words = ("Turnip",)
    made = await do("character create", name="Turnip", best="composure", worst="reasoning")
    answered = [made, await do("character show"), await do("character show", private=True)]
    await until(lambda: scene.requests("send"))  # the sender has taken over

    for each in answered:
        assert each.message.ephemeral
        assert all(words in each.content for words in ("AutoMod", "still stands"))
    assert [row["name"] for row in scene.rows("SELECT name FROM characters")] == ["Turnip"]


@pytest.mark.parametrize("is_late", [False, True])
async def test_a_command_whose_token_is_dead_is_tried_once_and_keeps_nothing(scene, is_late):
    async with stuck(scene) if is_late else nullcontext():
        await until(lambda: not is_late or scene.requests("callback"))
        scene.world.answer_window = 0
        await start(scene)
        await until(lambda: "code 10062" in scene.bot.log())
    await scene.bot.terminate()

    assert (failed(scene), scene.rows(GAMES)) == (["callback"], [])


async def test_quick_games_do_not_keep_a_server_that_removed_the_bot(scene):
    await scene.challenge()
    leave_only_the_user_install(scene)
    due = await until(lambda: scene.rows(PURGES.replace("subject_id", "due_at")))

    await half_thrown(scene, scene.channel)
    await scene.bot.terminate()
    assert scene.rows(PURGES.replace("subject_id", "due_at")) == due
    await scene.start_as("tests.support.altered:a_year_fast")

    await until(lambda: not scene.rows("SELECT 1 FROM servers"))
