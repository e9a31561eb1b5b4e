"""The database is slow or the queue is long, and each interaction is still answered once."""

import pytest

from tests.support.scene import late, stuck
from tests.support.standin import stuck_disk
from tests.support.standin.faults import Fault
from tests.support.standin.interactions import Answer
from tests.support.standin.waiting import until


@pytest.fixture
async def scene(unstarted):
    unstarted.bot = unstarted.standin.bot(unstarted.bot.directory, stuck_disk.ENTRY)
    await unstarted.bot.start()
    sheet = {"name": "Mara", "best": "composure", "worst": "reasoning"}
    await unstarted.players.slash(unstarted.ann, unstarted.channel, "character create", **sheet)
    await unstarted.settled()
    return unstarted


def roll(scene, user=None):
    return scene.players.slash(user or scene.ann, scene.channel, "wid test", attribute="composure")


async def test_a_late_result_is_public_and_a_late_refusal_is_private(scene):
    result, refusal, sheet = await late(
        scene,
        lambda: roll(scene),
        lambda: roll(scene, scene.bob),
        lambda: scene.players.slash(scene.ann, scene.channel, "character show"),
    )
    await scene.settled()

    assert {each.answer for each in (result, refusal, sheet)} == {Answer.DEFERRED_MESSAGE}
    assert scene.posted("result") == result.replies
    assert result.message.attachments
    assert "no character" in refusal.content
    assert [each.ephemeral for each in refusal.replies + sheet.replies] == [True, False]
    assert len(scene.channel.messages) == 3
    assert not scene.requests("send")


async def test_a_late_throw_is_confirmed_privately_and_a_late_dm_redraws_its_pad(scene):
    card = await scene.challenge()
    pad = scene.bob.dm.messages[-1]

    on_card, by_dm = await late(
        scene,
        lambda: scene.players.click(scene.ann, card, "7"),
        lambda: scene.players.click(scene.bob, pad, "3"),
    )
    await scene.settled()

    assert on_card.answer is by_dm.answer is Answer.DEFERRED_UPDATE
    assert [each.ephemeral for each in on_card.replies] == [True]
    assert "You threw **7**" in on_card.content
    assert by_dm.replies == [pad]
    assert "Defender wins" in by_dm.data["content"]
    assert not any("You threw" in text for text in card.versions)
    assert len(scene.posted("reveal")) == 1


async def test_a_late_autocomplete_offers_nothing(scene):
    def typing():
        return scene.players.autocomplete(
            scene.ann, scene.channel, "character show", "character", character="m"
        )

    (typed,) = await late(scene, typing)

    assert typed.data["choices"] == []
    assert (await typing()).data["choices"]


async def test_a_late_form_is_a_private_button_that_opens_it_after_a_restart(scene):
    def call():
        return scene.players.slash(scene.gm, scene.channel, "wid call", attribute="composure")

    await scene.players.submit(await call(), [scene.ann])
    (offer,) = await late(scene, call)
    assert offer.message.ephemeral
    await scene.restart_much_later()

    form = await scene.players.click(scene.gm, offer.message, "Open the form")
    assert form.data["components"] == (await call()).data["components"]
    (called,) = await late(scene, lambda: scene.players.submit(form, [scene.ann]))
    await scene.settled()

    (card,) = scene.posted("call")[1:]
    assert (card.interaction, called.replies) == (None, [offer.message])


async def test_a_late_form_from_a_command_is_submitted_late_too(scene):
    form = await scene.players.slash(scene.gm, scene.channel, "wid call", attribute="composure")
    (called,) = await late(scene, lambda: scene.players.submit(form, [scene.ann]))

    assert called.answer is Answer.DEFERRED_MESSAGE
    assert scene.posted("call") == called.replies


@pytest.mark.parametrize("route", ["callback", "edit_answer", "followup"])
@pytest.mark.parametrize("fault", [Fault.HTTP_503, Fault.ACCEPT_THEN_500, Fault.ACCEPT_THEN_DROP])
async def test_a_late_result_arrives_once_whatever_request_fails(scene, route, fault):
    async with stuck(scene):
        channel = scene.world.add_channel(scene.guild)
        scene.faults.once(fault, route, channel=channel)
        await scene.players.slash(
            scene.ann, channel, "wid test", attribute="composure"
        ).acknowledged()
    await until(lambda: channel.messages)
    await scene.settled()

    assert len(channel.messages) == len(scene.posted("result", channel)) == 1
    assert any(each.fault for each in scene.requests(route))


async def test_a_kill_just_after_a_late_result_does_not_double_it(scene):
    scene.faults.after("followup", scene.bot.kill_now)
    await late(scene, lambda: roll(scene))
    await scene.restart_much_later()
    await scene.settled()

    assert len(scene.posted("result")) == 1


async def test_a_long_queue_is_acknowledged_without_waiting_for_the_clock(scene):
    await scene.bot.kill()
    scene.bot = scene.standin.bot(scene.bot.directory, stuck_disk.ENTRY_WITHOUT_CLOCK)
    await scene.bot.start()

    burst = await late(scene, *[lambda: roll(scene)] * 120)
    await scene.settled()

    assert all(len(each.replies) == 1 for each in burst)
    assert len(scene.posted("result")) == 120
