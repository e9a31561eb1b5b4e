"""Each check fails, and says why, against a stand-in that misbehaves in that way."""

import asyncio
import copy
from contextlib import contextmanager

import discord
import pytest

from bot.client import CARDS
from tests.live import (
    check_cards,
    check_commands,
    check_guided,
    check_messages,
    check_scene,
    check_tidiness,
)
from tests.live.cards import Sample
from tests.live.guide import Guide
from tests.live.report import describe
from tests.support.standin.errors import Refusal, invalid, refuse

BUTTONS = [{"type": 1, "components": [{"type": 2, "style": 2, "label": "1", "custom_id": "a:b"}]}]
SAMPLES = [
    Sample(
        kind,
        "de",
        {"content": kind, "embeds": [{"description": f"{kind}!"}], "components": BUTTONS},
        [("dice.png", kind.encode(), "Dice")],
    )
    for kind in ("result", "reveal")
]


@contextmanager
def reported(words):
    with pytest.raises((AssertionError, discord.HTTPException)) as failure:
        yield
    assert words in describe(failure.value)


@pytest.fixture
def fails(standin):
    """Run a check while one route is served wrongly."""

    async def fails(check, route, serve, words):
        standin.faults.replace(route, serve)
        with reported(words):
            await check
        standin.faults.clear()

    return fails


def refusing(refusal, when=lambda call: True):
    def serve(usual, world, call):
        if when(call):
            raise refuse(refusal)
        return usual(world, call)

    return serve


def ignoring(field):
    def serve(usual, world, call):
        call.data.pop(field, None)
        return usual(world, call)

    return serve


def answering(change):
    return lambda usual, world, call: change(usual(world, call))


def without(name, value):
    if isinstance(value, dict):
        return {key: without(name, part) for key, part in value.items() if key != name}
    return [without(name, part) for part in value] if isinstance(value, list) else value


def losing(name):
    return answering(lambda reply: without(name, reply))


def losing_uploads(usual, world, call):
    call.files.clear()
    return usual(world, call)


def keeping_files(when):
    def serve(usual, world, call):
        if when(call):
            del call.data["attachments"]
        return usual(world, call)

    return serve


def test_a_kind_of_card_that_the_scene_does_not_bring():
    first, *others = map(str, CARDS)
    samples = [Sample(kind, code, {}, []) for kind in others for code in ("en", "de")]
    with reported(f"scene.py: {first} (de)"):
        check_scene.check_every_kind_was_drawn([*samples, Sample(first, "en", {}, [])])


@pytest.mark.no_shortcuts
async def test_commands_that_come_back_changed(live, fails):
    for serve, words in (
        (losing("description_localizations"), "(description_localizations)"),
        (losing("name_localizations"), "(name_localizations)"),
        (losing("choices"), "came back changed"),
        (answering(lambda commands: commands[1:]), "came back changed"),
    ):
        await fails(check_commands.check_commands(live), "get_commands", serve, words)


async def test_cards_that_are_refused_or_changed(live, fails):
    too_long = refusing(Refusal.INVALID_FORM, lambda call: call.data["content"] == "reveal")
    for route, serve, words in (
        ("send", too_long, "Sending reveal (de): Discord answered HTTP 400, code 50035"),
        ("edit", too_long, "Editing to reveal (de): Discord answered HTTP 400, code 50035"),
        ("edit", ignoring("content"), "Editing to reveal (de) changed its text"),
        ("send", ignoring("embeds"), "Sending result (de) changed its embeds"),
        ("send", ignoring("components"), "changed its controls"),
        ("send", losing_uploads, "changed its files"),
    ):
        await fails(check_cards.check_cards(live, SAMPLES), route, serve, words)


async def test_the_cards_stop_after_twenty_refusals(standin, live, fails):
    standin.requests.clear()
    check = check_cards.check_cards(live, SAMPLES * 50)
    await fails(check, "send", refusing(Refusal.MISSING_PERMISSIONS), "were not tried")
    assert len(standin.requests) == 20


async def test_pictures_that_stay_or_go_missing(live, fails):
    for route, serve, words in (
        ("send", losing_uploads, "came back with 0"),
        ("edit", keeping_files(lambda call: call.files), "The old picture stayed"),
        ("edit", losing_uploads, "The new picture is missing"),
        ("edit", keeping_files(lambda call: not call.files), "not dropped"),
    ):
        await fails(check_cards.check_picture(live, SAMPLES), route, serve, words)


async def test_a_picture_that_only_its_embed_lists_is_no_failure(standin, live):
    def move_into_the_embed(message):
        message = copy.deepcopy(message)
        for each in message["attachments"]:
            url = f"https://cdn.invalid/attachments/{message['channel_id']}/{each['id']}/dice.png"
            message["embeds"][0]["image"] = {"url": url}
        return message | {"attachments": []}

    for route in ("send", "edit"):
        standin.faults.replace(route, answering(move_into_the_embed))
    await check_cards.check_picture(live, SAMPLES)
    await check_cards.check_cards(live, SAMPLES)


async def test_a_nonce_that_is_ignored(live, fails):
    await fails(check_messages.check_nonce(live), "send", ignoring("nonce"), "posted twice")


async def test_a_history_that_hides_the_bots_own_words(live, fails):
    for change, words in (
        (lambda page: [each | {"content": ""} for each in page], "without its text"),
        (lambda page: [], "does not have the message"),
    ):
        await fails(check_messages.check_own_messages(live), "history", answering(change), words)


async def test_a_deleted_message_that_is_treated_otherwise(live, fails):
    def insist_on_the_original(usual, world, call):
        call.data.get("message_reference", {}).pop("fail_if_not_exists", None)
        return usual(world, call)

    for route, serve, words in (
        ("send", insist_on_the_original, "Unknown message"),
        ("edit", refusing(Refusal.MISSING_ACCESS), "should be refused with code 10008"),
    ):
        await fails(check_messages.check_deleted_message(live), route, serve, words)


async def test_a_dm_that_fails(live, fails):
    for route, serve, words in (
        ("open_dm", refusing(Refusal.INVALID_RECIPIENT), "code 50033"),
        ("send", refusing(Refusal.MISSING_ACCESS), "code 50001"),
        ("edit", ignoring("content"), "changed nothing"),
    ):
        await fails(check_messages.check_dm(live), route, serve, words)


async def test_an_archived_thread_that_takes_edits_or_stays_shut(live, fails):
    def stay_archived(usual, world, call):
        channel = world.channels[int(call.path["channel"])]
        was_archived, reply = channel.archived, usual(world, call)
        channel.archived = was_archived
        return reply

    for route, serve, words in (
        ("edit", lambda usual, world, call: {}, "code 50083. It was accepted"),
        ("send", stay_archived, "Thread is archived"),
    ):
        await fails(check_messages.check_archived_thread(live), route, serve, words)


async def test_a_length_that_is_counted_otherwise(live, fails):
    def count_utf_16(usual, world, call):
        if len(call.data["content"].encode("utf-16-le")) > 2 * 2000:
            raise invalid("content", "Must be 2000 or fewer in length.")
        return usual(world, call)

    def cutting_at(length):
        def serve(usual, world, call):
            call.data["content"] = call.data["content"][:length]
            return usual(world, call)

        return serve

    for serve, words in (
        (count_utf_16, "2000 or fewer"),
        (cutting_at(1000), "kept 1000"),
        (cutting_at(2000), "2,001 should be refused"),
    ):
        await fails(check_messages.check_length(live), "send", serve, words)


async def test_messages_that_cannot_be_deleted(live, fails):
    for serve in (refusing(Refusal.MISSING_PERMISSIONS), lambda usual, world, call: None):
        await fails(check_tidiness.check_tidiness(live), "delete", serve, "to delete: 1.")


@pytest.fixture
async def guided(host, live):
    """Run a guided check, with the host doing as it asks."""
    tasks = []

    async def guided(check):
        tasks.append(asyncio.create_task(host.follow()))
        await check(Guide(live, say=lambda words: None))

    yield guided
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@pytest.mark.parametrize(
    ("check", "field", "words"),
    [
        (check_guided.check_challenge, "locale", "locale is missing, where the stand-in sends"),
        (check_guided.check_challenge, "label", "message.components[1].components[2].label is"),
        (check_guided.check_autocomplete, "focused", "data.options[show].options[character].foc"),
        (check_guided.check_roll_for_this, "mention_roles", "messages.<id>.mention_roles is"),
        (check_guided.check_form, "values", "data.components[party].component.values is missing"),
    ],
)
@pytest.mark.logs_errors
async def test_an_interaction_that_lacks_a_field(standin, guided, monkeypatch, check, field, words):
    dispatch = standin.gateway.dispatch
    monkeypatch.setattr(
        standin.gateway,
        "dispatch",
        lambda guild, event, data: dispatch(guild, event, without(field, data)),
    )
    with reported(words):
        await guided(check)


async def test_an_answer_that_is_refused(guided, fails):
    too_late = refusing(Refusal.UNKNOWN_INTERACTION)
    await fails(guided(check_guided.check_form), "callback", too_late, "code 10062")


@pytest.mark.logs_errors
async def test_an_answer_that_the_bot_cannot_read(guided, fails):
    check = guided(check_guided.check_challenge)
    await fails(check, "callback", losing("interaction"), "The bot logged an error: KeyError")


async def test_a_history_that_does_not_say_what_a_message_answers(guided, fails, monkeypatch):
    monkeypatch.setattr("tests.live.guide.LOOKS", 1)
    check = guided(check_guided.check_challenge)
    await fails(check, "history", losing("interaction_metadata"), "names the command")


async def test_an_interaction_that_never_arrives(live):
    with reported("Nothing arrived for /wid call in time."):
        await check_guided.check_form(Guide(live, say=lambda words: None, patience=0))
