import pytest

from tests.support.table import HOUR, id_of, labels, text


@pytest.fixture
async def table(table):
    await table.create(table.ann, "Mara", expertise="Climbing", item="Rope", second_item="Knife")
    await table.create(table.bob, "Bo")
    return table


async def test_strain_help_and_sheets_outlast_a_restart(table):
    first = await table.roll(table.ann, 2, 2, 3, 5)
    assert "Success, 3 strain" in first.content.replace("**", "")

    offer = await table.do(table.bob, "wid assist", player=table.ann)
    assert (table.pinged(offer), await table.strain("Bo")) == ({"ann"}, 0)
    helped = await table.roll(table.ann, 1, 2, 4, 4, 6)
    assert "Success, no strain" in text(helped)
    assert "Strain now: Mara 3, Bo 1" in text(helped)
    assert (table.pinged(helped), labels(offer)) == ({"bob"}, [])

    elsewhere = table.env.create_guild("Elsewhere")
    ann_there, inn = elsewhere.add_member(table.ann.user), elsewhere.create_text_channel("inn")
    await table.create(ann_there, "Mara", best="athleticism", worst="composure", where=inn)
    await table.restart()

    assert "Strain: 1" in (await table.do(table.bob, "character show")).content
    assert await table.strain("Mara") == 3
    there = text(await table.do(ann_there, "character show", where=inn))
    assert "Strain: 0" in there
    assert "Athleticism: rank 1" in there
    assert text(await table.roll(ann_there, 1, 2, 3, 4, where=inn)).startswith("#1 ")
    await table.roll(table.ann, 5, 5, 5, 5)  # the help is spent: four dice again


async def test_a_result_shows_its_terms_and_each_die(table):
    result = await table.roll(
        table.ann, 1, 3, 5, 6, attribute="composure", hits_needed=3, harmless=True, reason="Bluff"
    )
    assert "Failure, no strain" in text(result)
    assert "1 fumble · 3 miss · 5 hit · 6 hit" in text(result)
    assert "Rank 2 · 3 hits needed · harmless" in text(result)
    assert "Bluff" in text(result)
    assert result.attachments[0].description


async def test_declared_gear_is_placed_for_success(table):
    both = await table.roll(
        table.ann, 2, 2, 2, 3, attribute="reasoning", item="rope ", second_item="KNIFE"
    )
    assert "Success, no strain" in text(both)
    assert "With Rope and Knife: 3→5" in text(both)
    expert = await table.roll(table.ann, 1, 3, 3, 5, attribute="composure", expertise=True)
    assert "Success, no strain" in text(expert)
    assert "Expertise (Climbing) adds a hit" in text(expert)


async def test_failing_for_less_strain_is_offered_and_can_be_undone(table):
    result = await table.roll(table.ann, 1, 1, 3, 4, item="Rope")
    assert "Success, 3 strain" in text(result)
    await table.tap(table.ann, result, "Fail instead: 3→4, 2 strain")
    assert "Failure, 2 strain" in text(result)
    assert table.replies_to(table.last()) == result.id
    assert await table.strain("Mara") == 2
    await table.tap(table.ann, result, "Undo")
    assert "Success, 3 strain" in text(result)
    assert await table.strain("Mara") == 3


@pytest.mark.parametrize(
    ("dice", "hits_needed", "offered"),
    [
        ((5, 6, 4, 4), 1, []),
        (
            (2, 2, 2, 4),
            1,
            ["Climbing: +1 hit, success", "Rope: 4→5, success", "Knife: 4→5, success"],
        ),
        ((2, 2, 2, 3), 1, ["Climbing: +1 hit, success", "Rope + Knife: 3→5, success"]),
        (
            (2, 2, 2, 4),
            2,
            ["Climbing + Rope: +1 hit, 4→5, success", "Climbing + Knife: +1 hit, 4→5, success"],
        ),
    ],
)
async def test_only_gear_that_helps_gets_a_button(table, dice, hits_needed, offered):
    result = await table.roll(table.ann, *dice, attribute="reasoning", hits_needed=hits_needed)
    assert labels(result) == offered


async def test_a_second_items_button_tells_only_what_it_adds(table):
    result = await table.roll(table.ann, 1, 3, 4, 4, item="Rope", hits_needed=2)
    assert "With Rope: 3→4" in text(result)
    assert "Rope + Knife: 4→5, 4→5, success, 2 strain" in labels(result)
    result = await table.roll(table.ann, 1, 3, 5, 5, item="Rope", hits_needed=3)
    assert "Knife: 4→5, success" in labels(result)


async def test_gear_buttons_are_the_rollers_until_their_next_test(table):
    result = await table.roll(table.ann, 1, 1, 1, 4)
    rope = "Rope: 4→5, success"
    for other in (table.bob, table.gm):
        assert "Those buttons are" in await table.refused(other.click(result, label=rope))
    await table.restart()
    await table.tap(table.ann, result, rope)
    assert "Success" in result.content
    undo = id_of(result, "Undo")
    await table.roll(table.ann, 5, 5, 5, 5)
    assert labels(result) == []
    assert "settled" in await table.refused(table.stale(table.ann, result, undo))


async def test_gear_buttons_stay_behind_when_a_character_is_handed_over(table):
    result = await table.roll(table.ann, 1, 1, 1, 4)
    rope = id_of(result, labels(result)[0])
    await table.do(table.ann, "character edit", player=table.cat)
    assert labels(result) == []
    assert "settled" in await table.refused(table.stale(table.ann, result, rope))


async def test_gear_that_is_not_on_the_sheet_is_refused(table):
    async def refusal(who, **options):
        return await table.refuse(who, "wid test", attribute="composure", **options)

    assert "They carry Rope and Knife" in await refusal(table.ann, item="Sword")
    assert "once a test" in await refusal(table.ann, item="Rope", second_item="rope")
    assert "no expertise" in await refusal(table.bob, expertise=True)
    assert "/character create" in await refusal(table.cat)
    assert "500" in await refusal(table.ann, reason="x" * 501)
    assert table.dice.rolled == []


async def test_items_and_wounds_autocomplete_from_the_sheet(table):
    await table.do(table.ann, "wid wound add", text="Bruised ribs")
    items = await table.gm.autocomplete(table.channel, "wid test", "item", "KN", character="mara")
    wounds = await table.ann.autocomplete(table.channel, "wid wound remove", "wound", "")
    assert [each["value"] for each in (*items, *wounds)] == ["Knife", "Bruised ribs"]
    assert await table.cat.autocomplete(table.channel, "wid test", "item", "") == []


async def test_nobody_helps_themselves_or_second_or_with_anothers_strain(table):
    await table.create(table.cat, "Cy")
    assert "yourself" in await table.refuse(table.ann, "wid assist", player=table.ann)
    assert "your own" in await table.refuse(
        table.gm, "wid assist", player=table.ann, character="Bo"
    )
    await table.do(table.bob, "wid assist", player=table.ann)
    assert "Bo is already helping" in await table.refuse(table.cat, "wid assist", player=table.ann)


@pytest.mark.parametrize("withdrawer", ["ann", "bob"])
async def test_helper_and_roller_can_withdraw_an_offer(table, withdrawer):
    offer = await table.do(table.bob, "wid assist", player=table.ann)
    button = id_of(offer, "Withdraw")
    await table.wait(HOUR + 1)
    assert "helper or the roller" in await table.refused(table.cat.click(offer, label="Withdraw"))
    await table.tap(getattr(table, withdrawer), offer, "Withdraw")
    assert table.pinged(table.last()) == {"ann", "bob"} - {withdrawer}
    assert "no longer open" in await table.refused(table.stale(table.bob, offer, button))
    await table.roll(table.ann, 4, 4, 4, 4)
    assert await table.strain("Bo") == 0


async def test_an_offer_is_for_this_channel_and_a_harmless_test_still_costs_the_helper(table):
    await table.do(table.bob, "wid assist", player=table.ann)
    await table.roll(table.ann, 5, 5, 5, 5, where=table.thread())
    await table.roll(table.ann, 1, 1, 1, 1, 1, harmless=True)
    assert (await table.strain("Mara"), await table.strain("Bo")) == (0, 1)


async def test_an_offer_lapses_when_its_character_changes_hands(table):
    offer = await table.do(table.bob, "wid assist", player=table.ann)
    await table.do(table.bob, "character edit", player=table.cat)
    assert "Lapsed" in offer.content
    await table.roll(table.ann, 5, 5, 5, 5)


async def test_strain_changes_in_public_and_never_goes_below_zero(table):
    added = await table.do(table.ann, "wid strain", add=4, reason="The storm")
    assert "Mara: strain 0 → 4" in text(added)
    assert "Mara: strain 4 → 0" in text(await table.do(table.ann, "wid strain", remove=9))
    by_gm = await table.do(table.gm, "wid strain", set=2, character="Mara")
    assert table.pinged(by_gm) == {"ann"}
    assert "`+4` The storm" in text(await table.do(table.bob, "character show", character="Mara"))
    assert "exactly one" in await table.refuse(table.ann, "wid strain")
    assert "exactly one" in await table.refuse(table.ann, "wid strain", add=1, set=0)
    assert "Ask them" in await table.refuse(table.bob, "wid strain", add=1, character="Mara")


async def test_a_reason_is_not_shown_outside_its_channel(table):
    await table.do(table.ann, "wid strain", add=1, reason="The bribe", where=table.thread())
    assert "bribe" not in text(await table.do(table.bob, "character show", character="Mara"))


async def test_a_gm_changes_a_whole_partys_strain(table):
    form = await table.gm.slash(table.channel, "wid strain", add=2, party=True)
    await table.restart()
    done = (await table.gm.submit_modal(form, {"party": [table.ann, table.bob]})).response
    assert table.pinged(done) == {"ann", "bob"}
    assert (await table.strain("Mara"), await table.strain("Bo")) == (2, 2)

    assert "Only a GM" in await table.refuse(table.ann, "wid strain", add=2, party=True)
    form = await table.gm.slash(table.channel, "wid strain", set=0, party=True)
    refusal = await table.refused(table.gm.submit_modal(form, {"party": [table.ann, table.cat]}))
    assert table.cat.mention in refusal


async def test_the_strain_alert_flags_and_does_nothing_else(table):
    await table.do(table.gm, "game settings", strain_alert=4)
    assert "⚠️" not in (await table.roll(table.ann, 2, 2, 3, 5)).content
    assert "⚠️" in (await table.roll(table.ann, 1, 4, 4, 5)).content
    assert "⚠️" in (await table.do(table.bob, "wid strain", set=4)).content
    assert "Wounds" not in text(await table.do(table.ann, "character show"))


async def test_wounds_are_noted_and_removed(table):
    assert "New wound: Cut" in text(await table.do(table.ann, "wid wound add", text="Cut"))
    assert "no wound called" in await table.refuse(table.ann, "wid wound remove", wound="Burn")
    assert "100" in await table.refuse(table.ann, "wid wound add", text="x" * 101)
    assert "Wound removed: Cut" in text(await table.do(table.ann, "wid wound remove", wound="cut"))
    assert "Cut" not in text(await table.do(table.ann, "character show"))


async def test_the_odds_are_the_rulebooks(table):
    mine = text(await table.do(table.ann, "wid odds", attribute="athleticism"))
    assert "Alone: 80.2%\n-# strain 1.65" in mine
    assert "Assisted, one item: 99.6%\n-# strain 0.69" in mine
    anyones = text((await table.cat.user.slash("wid odds")).response)
    assert "One item: 93.8%\n-# strain 0.22 / 0.65 / 1.17" in anyones
    assert "Alone: 40.7%" in text(await table.do(table.cat, "wid odds", hits_needed=2))
