"""Roll for this on a post that a bot made in character, and a GM's call on someone's post."""

import pytest

from tests.support import games
from tests.support.details import add_players
from tests.support.fights import start_fight
from tests.support.posts import link_to, offer, roll_for, roll_with, seal, write, write_in_character
from tests.support.rounds import HIT, LOST, WON, add, fight, free_call, pick, submit, summary
from tests.support.table import HOUR, answer, id_of, labels, text


@pytest.fixture(autouse=True)
async def wren_and_pike(table):
    """Ann has both, and plays Pike here."""
    for name in ("Wren", "Pike"):
        await table.create(table.ann, name)
        await table.arm(table.ann, name, points=10, damage=2)
    await table.do(table.ann, "character use", character="Pike")


def by(table, name):
    return write_in_character(table, name=name)


async def call_on(table, post, label="Athleticism"):
    return await table.tap(table.gm, await offer(table, table.gm, post), label)


@pytest.mark.parametrize(
    "name", ["Wren", "wren [Crew]", "[Pike's crew] Wren", "Wren | Pike", "Wren (she) 🌙"]
)
async def test_its_player_rolls_as_the_character_of_that_name(table, name):
    result = await roll_with(table, table.ann, await by(table, name), (1, 1, 2, 2))
    assert "Wren tests athleticism" in text(result)
    assert await table.strain("Wren") > await table.strain("Pike") == 0


async def test_a_name_with_brackets_of_its_own_is_matched_whole(table):
    await table.create(table.bob, "Wren (young)")
    result = await roll_with(table, table.bob, await by(table, "Wren (young)"))
    assert "(young)" in text(result).replace("\\", "")


async def test_a_sealed_throw_is_that_characters(table):
    assert "Wren" in text(await seal(table, table.ann, post=await by(table, "Wren")))


async def test_a_call_for_a_test_is_answered_by_that_character(table):
    await table.call(table.ann)
    result = await roll_with(table, table.ann, await by(table, "Wren"), label="Roll")
    assert "Wren tests" in text(result)
    assert "Wren" in text(summary(table))


async def test_a_throw_that_is_asked_of_pike_is_not_answered_by_wrens_post(table):
    await fight(table, table.ann)
    assert "Throw" in labels(await offer(table, table.ann, await by(table, "Wren")))
    offered = await offer(table, table.ann, await by(table, "Pike"))
    assert len(id_of(offered, "10")) <= 100
    await table.tap(table.ann, offered, "10")
    assert "Pike" in text(summary(table))


@pytest.mark.parametrize("name", ["Wrenna", "Guard [Wren]", "Wren and Pike"])
async def test_with_no_clear_match_a_player_picks_among_their_characters(table, name):
    post = await by(table, name)
    offered = await pick(table, table.ann, await offer(table, table.ann, post), "Wren")
    result = await table.tap(table.ann, offered, "Composure")
    assert "Wren tests composure" in text(result)
    assert table.replies_to(result) == post.id


async def test_a_character_of_another_game_is_no_match(table):
    room = games.channel(table)
    await table.do(table.gm, "game start", name="Elsewhere", where=room)
    post = await write_in_character(table, room, "Wren")
    assert "Whose is it?" in text(await offer(table, table.gm, post, room))


@pytest.mark.parametrize(("asked", "reply"), [("Composure", "Roll"), ("4 · 70%", "5")])
async def test_a_gm_calls_on_that_character(table, asked, reply):
    post = await by(table, "Wren [Crew]")
    offered = await offer(table, table.gm, post)
    assert "Wren" in text(offered)
    card = await table.tap(table.gm, offered, asked)
    assert "Wren" in text(card)
    await table.tap(table.ann, card, reply)
    assert ("Wren" in text(summary(table)), "Pike" in text(summary(table))) == (True, False)


async def test_with_no_clear_match_a_gm_picks_a_player_or_themselves(table):
    gm, post = table.gm, await by(table, "A stranger")
    own = answer(await gm.select(await offer(table, gm, post), [gm]))
    assert "Throw" in labels(own)
    offered = answer(await gm.select(await offer(table, gm, post), [table.ann]))
    card = await table.tap(gm, offered, "Composure")
    assert (table.pinged(card), table.replies_to(card)) == ({"ann"}, post.id)


# Who a GM can call on


async def test_a_gm_cannot_call_on_someone_who_has_left(table):
    post, in_character = await write(table, table.ann), await by(table, "Wren")
    offered = await offer(table, table.gm, post)
    table.guild.remove_member(table.ann)
    await table.env.settle()
    for each in (post, in_character):
        assert "isn't in this server" in await table.refused(roll_for(table, table.gm, each))
    assert "isn't in this server" in await table.refused(table.gm.click(offered, label="Composure"))


async def test_a_newcomer_is_called_under_their_name_in_the_server(table, monkeypatch):
    eve = table.guild.add_member(table.env.create_user("eve_1987"), nick="Evie")
    post, emit = await write(table, eve), table.env.backend.emit

    def without_members(event, payload, *rest, **more):
        """Discord sends a post with its author's account alone."""
        for message in payload.get("data", {}).get("resolved", {}).get("messages", {}).values():
            message.pop("member", None)
        return emit(event, payload, *rest, **more)

    monkeypatch.setattr(table.env.backend, "emit", without_members)
    await table.tap(table.gm, await offer(table, table.gm, post), "Composure")
    assert table.query("SELECT name FROM names WHERE user_id = ?", eve.id) == [("Evie",)]
    assert "eve_1987" not in "".join(table.dump())


# A roll belongs to its post


@pytest.mark.parametrize(("asked", "reply"), [("Composure", "Roll"), ("4 · 70%", "5")])
@pytest.mark.parametrize("through", ["the card", "another post"])
async def test_a_gms_call_and_its_roll_reply_to_the_post(table, asked, reply, through):
    post, later = await write(table, table.ann), await write(table, table.ann)
    card = on = await table.tap(table.gm, await offer(table, table.gm, post), asked)
    assert table.replies_to(card) == post.id
    assert link_to(table, post) in text(card)
    if through == "another post":
        on = await offer(table, table.ann, later)
        assert link_to(table, post) in text(on)
    table.dice.next(*(WON if reply == "Roll" else [HIT]))
    await table.tap(table.ann, on, reply)

    _, result, _ = (each for each in table.messages() if each.id >= card.id)
    assert table.replies_to(result) == post.id
    assert "ann" not in table.pinged(result)
    assert not table.saying(link_to(table, later))
    assert "is already" in await table.refused(roll_for(table, table.ann, post))
    assert "Throw" in labels(await offer(table, table.ann, later))


@pytest.mark.parametrize(("asked", "reply"), [("Composure", "Roll"), ("4 · 70%", "5")])
async def test_a_call_stays_for_its_post_when_a_player_is_added(table, asked, reply):
    await table.create(table.bob, "Bo")
    post, later, bobs = [await write(table, who) for who in (table.ann, table.ann, table.bob)]
    card = await table.tap(table.gm, await offer(table, table.gm, post), asked)
    await add_players(table, card, table.bob)

    for who, through, linked in ((table.ann, later, post), (table.bob, bobs, bobs)):
        offered = await offer(table, who, through)
        assert ("another post" in text(offered)) == (through is not linked)
        table.dice.next(*(WON if reply == "Roll" else [HIT]))
        await table.tap(who, offered, reply)
        assert "is already" in await table.refused(roll_for(table, who, linked))
    assert not table.saying(link_to(table, later))


async def test_a_typed_test_that_answers_it_replies_to_the_post(table):
    post = await write(table, table.ann)
    await table.tap(table.gm, await offer(table, table.gm, post), "Athleticism")
    assert table.replies_to(await table.roll(table.ann, *WON)) == post.id


async def test_a_test_and_a_sealed_throw_reply_to_their_posts(table):
    tested, thrown = await write(table, table.ann), await write(table, table.ann)
    result = await roll_with(table, table.ann, tested)
    assert (table.replies_to(result), table.pinged(result)) == (tested.id, set())
    assert table.replies_to(await seal(table, table.ann, post=thrown)) == thrown.id


async def test_an_assist_shows_its_post(table):
    await table.create(table.bob, "Bo")
    card, post = await free_call(table, table.ann, table.bob), await write(table, table.ann)
    assist = await table.tap(table.ann, await offer(table, table.ann, post), "Assist")
    assert table.replies_to(assist) == post.id
    table.dice.next(*WON, 4)
    await table.tap(table.bob, card, "Athleticism")
    assert link_to(table, post) in text(assist)
    assert link_to(table, post) in text(summary(table))


async def test_a_roll_for_pikes_post_does_not_answer_the_call_on_wrens(table):
    card = await call_on(table, await by(table, "Wren"))
    await roll_with(table, table.ann, await by(table, "Pike"))
    assert "Wren (" in text(card)
    assert "Roll" in labels(card)


@pytest.mark.parametrize("then", ["ann rolls for Pike", "the GM calls on Pike"])
async def test_a_call_on_wrens_post_stays_with_wren(table, then):
    card, pikes = await call_on(table, await by(table, "Wren")), await by(table, "Pike")
    if then == "ann rolls for Pike":
        await roll_with(table, table.ann, pikes, label="Composure")
    else:
        await call_on(table, pikes, "Composure")
    table.dice.next(*LOST)
    await table.tap(table.ann, card, "Roll")
    assert (await table.strain("Wren"), await table.strain("Pike")) == (4, 0)


async def test_resolve_now_rolls_for_wren_on_wrens_post(table):
    card = await call_on(table, await by(table, "Wren"))
    await roll_with(table, table.ann, await by(table, "Pike"), label="Composure")
    table.dice.next(*LOST)
    await table.tap(table.gm, card, "Resolve now")
    assert (await table.strain("Wren"), await table.strain("Pike")) == (4, 0)


async def test_a_pad_for_wrens_post_throws_as_wren(table):
    wrens = await by(table, "Wren")
    pad = await table.tap(table.ann, await offer(table, table.ann, wrens), "Throw")
    await roll_with(table, table.ann, await by(table, "Pike"))
    await table.tap(table.ann, pad, "5")
    assert "Wren" in text(table.last())


async def test_a_gms_call_on_wrens_post_does_not_take_pike_out_of_a_fight(table):
    await add(table, "Ogre", 99, damage=1)
    fight = await start_fight(table, table.ann)
    await table.tap(table.gm, await call_on(table, await by(table, "Wren")), "Cancel")
    await table.tap(table.gm, fight, "Resolve now")
    card = await table.tap(table.gm, summary(table), "Next round")
    assert "Pike" in text(card)


async def test_a_refused_tap_does_not_change_whom_a_player_plays(table):
    card = await table.call(table.ann)
    offered = await offer(table, table.ann, await by(table, "Wren"))
    await table.tap(table.gm, card, "Cancel")
    assert "was cancelled" in text(await table.tap(table.ann, offered, "Roll"))
    assert "Pike tests" in text(await table.roll(table.ann, *LOST))


async def test_call_on_wren_does_not_call_on_pike_once_wren_is_deleted(table):
    offered = await offer(table, table.gm, await by(table, "Wren"))
    question = await table.do(table.ann, "character delete", character="Wren")
    await table.tap(table.ann, question, labels(question)[0])
    said = await table.tap(table.gm, offered, "Composure")
    assert said.ephemeral


async def test_a_call_on_wrens_post_passes_to_pike_once_wren_is_handed_over(table):
    card = await call_on(table, await by(table, "Wren"))
    await table.do(table.gm, "character edit", character="Wren", player=table.cat)
    assert "⏳ Pike" in text(card)
    await table.tap(table.ann, card, "Roll")
    assert table.saying("Pike tests")


async def test_a_throw_that_is_called_on_wrens_post_is_wrens(table):
    card = await call_on(table, await by(table, "Wren"), "3 · 50%")
    await table.tap(table.ann, card, "5")
    assert "Wren" in text(summary(table))
    assert "Pike tests" in text(await table.roll(table.ann, *WON))


async def test_a_companion_rolls_and_throws_for_its_own_posts_and_answers_no_call(table):
    await table.create(table.ann, "Wolf", companion=True)
    card, post = await table.call(table.ann), await by(table, "Wolf")
    assert "Wolf is a companion" in await table.refused(roll_for(table, table.gm, post))
    assert "someone else's post" in await table.refused(roll_for(table, table.bob, post))
    assert text(await offer(table, table.ann, post)).endswith("You roll as Wolf.")

    await roll_with(table, table.ann, post, LOST)
    sealed = await seal(table, table.ann, post=await by(table, "Wolf"))

    assert (await table.strain("Wolf"), await table.strain("Pike")) == (4, 0)
    assert ("Wolf" in text(sealed), "⏳ Pike" in text(card)) == (True, True)


@pytest.mark.parametrize("how", ["Again", "Change…"])
@pytest.mark.parametrize(("asked", "tap"), [("Athleticism", "Roll"), ("3 · 50%", "5")])
async def test_the_round_after_a_call_on_wrens_post_calls_on_wren(table, asked, tap, how):
    await table.tap(table.ann, await call_on(table, await by(table, "Wren"), asked), tap)
    await table.wait(HOUR)
    tapped = await table.gm.click(summary(table), label=how)
    if tapped.modal:
        await submit(table.gm, tapped, party=[table.ann])
    assert "⏳ Wren" in text(table.last())


async def test_a_call_does_not_stay_with_the_character_who_stood_in_for_wren(table):
    post = await by(table, "Wren")
    await call_on(table, post)
    for player in (table.cat, table.ann):
        await table.do(table.gm, "character edit", character="Wren", player=player)
    offered = await offer(table, table.ann, post)
    assert "You roll as Wren" in text(offered)
    table.dice.next(*LOST)
    await table.tap(table.ann, offered, "Roll")
    assert (await table.strain("Wren"), await table.strain("Pike")) == (4, 0)


async def test_wren_is_the_one_to_assist_in_the_call_on_wrens_post(table):
    await table.create(table.bob, "Bo")
    card = await call_on(table, await by(table, "Wren"))
    await add_players(table, card, table.bob)
    await table.tap(table.ann, card, "Assist")
    table.dice.next(5, 5, 5, 5, 5)
    await table.tap(table.bob, card, "Roll")
    assert (await table.strain("Wren"), await table.strain("Pike")) == (1, 0)


async def test_the_menu_names_whom_a_call_has_fixed_for_a_post_of_unknown_name(table):
    post = await by(table, "The Little Bird")
    asked = answer(await table.gm.select(await offer(table, table.gm, post), [table.ann]))
    await table.tap(table.gm, asked, "3 · 50%")

    offered = await pick(table, table.ann, await offer(table, table.ann, post), "Wren")
    assert "You roll as Pike." in text(offered)
    await table.ann.click(offered, label="5")

    assert "Pike" in text(summary(table))
    assert "Pike tests" in text(await table.roll(table.ann, *WON))


async def test_the_menu_offers_no_assist_when_nobody_else_is_awaited(table):
    await table.call(table.ann)
    assert labels(await offer(table, table.ann, await by(table, "Wren"))) == ["Roll"]
