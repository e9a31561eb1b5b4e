import pytest

from tests.support.rounds import suggested
from tests.support.table import DAY, answer, controls, labels, text


@pytest.fixture
async def table(table):
    await table.create(table.ann, "Mara", item="Rope")
    await table.create(table.bob, "Bo")
    await table.create(table.cat, "Cy")
    return table


async def test_each_taps_once_and_the_caller_is_told_once(table):
    card = await table.call(table.ann, table.bob, hits_needed=2, reason="The ledge")
    assert table.pinged(card) == {"ann", "bob"}
    table.dice.next(5, 6, 4, 4, 1, 1, 4, 4)
    result = await table.tap(table.bob, card, "Roll")
    assert f"2 hits needed · called by {table.gm.mention} in #1" in text(result)
    assert "Bo: Success, no strain (#2)" in text(card)
    assert "already rolled" in await table.refused(table.bob.click(card, label="Roll"))
    assert "weren't called" in await table.refused(table.cat.click(card, label="Roll"))

    await table.tap(table.ann, card, "Roll")
    (told,) = [each for each in table.messages() if "gm" in table.pinged(each)]
    assert "1 of 2 succeeded" in told.content
    assert (table.replies_to(told), labels(card)) == (card.id, ["Details"])


async def test_the_form_remembers_the_party_and_survives_a_restart(table):
    await table.call(table.bob, table.ann)
    form = await table.gm.slash(table.channel, "wid call", attribute="composure")
    remembered = form.modal["components"][0]["component"]["default_values"]
    assert [int(each["id"]) for each in remembered] == [table.bob.id, table.ann.id]
    await table.restart()
    assert "composure" in answer(await table.gm.submit_modal(form, {"party": [table.cat]})).content


async def test_a_form_expires_and_takes_no_bots(table):
    form = await table.gm.slash(table.channel, "wid call", attribute="composure")
    robot = table.guild.add_member(table.env.create_user("robot", bot=True))
    assert "is a bot" in await table.refused(table.gm.submit_modal(form, {"party": [robot]}))
    form = await table.gm.slash(table.channel, "wid call", attribute="composure")
    await table.wait(DAY + 1)
    assert "expired" in await table.refused(table.gm.submit_modal(form, {"party": [table.ann]}))
    assert table.query("SELECT * FROM pending_forms") == []


async def test_a_test_on_the_called_attribute_answers_on_the_calls_terms(table):
    card = await table.do(
        table.gm, "wid call", attribute="athleticism", player=table.ann, hits_needed=2
    )
    await table.roll(table.ann, 5, 5, 5, 5, attribute="composure")
    assert "to roll" in text(card)
    result = await table.roll(table.ann, 1, 1, 2, 5, hits_needed=1, harmless=True)
    assert "Failure, 3 strain" in text(result)
    assert "Mara: Failure, 3 strain" in text(table.last())


async def test_assist_asks_whom_only_when_there_is_a_choice(table):
    card = await table.call(table.ann, table.bob)
    question = await table.tap(table.cat, card, "Assist")
    assert [each["label"] for each in controls(question)[0]["options"]] == [
        "Mara (ann)",
        "Bo (bob)",
    ]
    offer = answer(await table.cat.select(question, [str(table.bob.id)]))
    assert f"assist {table.bob.mention} with #1" in offer.content
    assert table.pinged(await table.tap(table.bob, card, "Assist")) == {"ann"}
    assert "already helping" in await table.refused(table.ann.click(card, label="Assist"))


async def test_an_offer_for_a_call_is_kept_for_it_and_lapses_free_with_it(table):
    card = await table.call(table.ann)
    offer = await table.do(table.bob, "wid assist", player=table.ann)
    await table.roll(table.ann, 5, 5, 5, 5, attribute="reasoning")
    await table.tap(table.gm, card, "Cancel")
    assert "Lapsed" in offer.content
    await table.roll(table.ann, 5, 5, 5, 5)
    assert await table.strain("Bo") == 0


async def test_gear_used_after_the_roll_updates_the_call_and_tells_the_caller(table):
    card = await table.call(table.ann)
    table.dice.next(1, 4, 4, 4)
    await table.tap(table.ann, await table.tap(table.ann, card, "Roll"), "Rope: 4→5, success")
    assert "Mara: Success, 1 strain" in text(card)
    assert table.pinged(table.last()) == {"gm"}


async def test_absent_players_who_help_each_other_each_pay_once(table):
    card = await table.call(table.ann, table.bob)
    await table.tap(table.ann, card, "Assist")
    await table.tap(table.bob, card, "Assist")
    table.dice.next(1, 1, 1, 1, 5, 1, 1, 4, 4, 4)
    await table.tap(table.gm, card, "Resolve now")
    assert "Strain now: Bo 1, Mara 5" in text(table.saying("Bo tests")[0])
    assert (await table.strain("Mara"), await table.strain("Bo")) == (5, 1)


async def test_an_assist_asks_which_call_and_a_gms_is_answered_before_a_players(table):
    await table.call(table.ann, by=table.cat)
    await table.call(table.ann)
    question = await table.do(table.bob, "wid assist", player=table.ann)
    assert labels(question) == ["#2 athleticism test", "#1 athleticism test"]
    assert "with #2" in (await table.tap(table.bob, question, "#2 athleticism test")).content
    assert "in #2" in text(await table.roll(table.ann, 5, 5, 5, 5, 5))


async def test_choosing_a_deleted_character_rolls_for_no_other(table):
    other = table.guild.create_text_channel("other")
    await table.create(table.ann, "Nell")
    question = await table.tap(table.ann, await table.call(table.ann, where=other), "Roll")
    await table.tap(
        table.ann, await table.do(table.ann, "character delete", character="Mara"), "Delete"
    )
    mara = controls(question)[0]["options"][0]["value"]
    assert "deleted" in await table.refused(table.ann.select(question, [mara]))


async def test_help_with_a_roll_that_was_voided_is_no_longer_an_answer(table):
    form = await table.gm.slash(table.channel, "wid call")
    card = answer(
        await table.gm.submit_modal(form, {"party": [table.ann, table.bob], "quiet": False})
    )
    await table.tap(table.bob, card, "Assist")
    table.dice.next(5, 5, 5, 5, 5)
    await table.tap(table.ann, card, "Reasoning")
    await table.do(table.gm, "game void", number=2)
    await table.tap(table.bob, await table.tap(table.bob, card, "Assist"), "Withdraw")
    assert f"Bo ({table.bob.mention}): to act" in text(card)


@pytest.mark.parametrize("language", ["en", "de", "es", "fr", "pt-BR"])
async def test_every_suggested_deadline_is_read(table, language):
    if language != "en":
        await table.do(table.gm, "game settings", language=language)
    offered = await suggested(table, table.gm, "wid call", "deadline")
    assert ("1 day" in offered) == (language == "en")
    for each in offered:
        await table.do(table.gm, "wid call", player=table.ann, deadline=each)
    spans = table.query("SELECT (deadline_at - opened_at) / 3600 FROM rounds ORDER BY number")
    assert [hours for (hours,) in spans] == [1, 12, 24, 48, 168, None]
