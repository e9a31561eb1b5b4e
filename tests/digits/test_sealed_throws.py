"""A sealed throw: made with a post, rated blind, and never left hanging."""

import logging
import re

import pytest

from tests.support import games
from tests.support.forgetting import forget, held_about, on_disk
from tests.support.posts import link_to, rate, rating, seal, write
from tests.support.rounds import CRITICAL, HIT, MISS, add, arm_party, menu, pick
from tests.support.table import DAY, HOUR, controls, id_of, labels, number_of, seated, text

RATINGS = ["1 · 10%", "2 · 30%", "3 · 50%", "4 · 70%", "5 · 90%"]


@pytest.fixture
async def armed(table):
    await arm_party(table)
    await add(table, "Ogre", 6, damage=4)


@pytest.fixture
async def keep(table):
    """The place of a game that Dan and Cat run."""
    where = await games.own_game(table, table.dan, "Keep")
    await table.do(table.dan, "game edit", add_gm=table.cat, where=where)
    return where


async def have_called(table, gm=None, where=None):
    card = await table.challenge(table.bob, table.bot, by=gm, where=where)
    await table.tap(table.bob, card, "1")


def throws_kept(table):
    sql = """SELECT throw FROM participants JOIN rounds ON id = round_id
             WHERE kind = 'sealed_throw' AND status IN ('open', 'cancelled')"""
    return [throw for (throw,) in table.query(sql) if throw]


def assert_cancelled(table, card):
    assert "Cancelled. No throw was revealed." in text(card)
    assert labels(card) == throws_kept(table) == []


async def waits_on(table, who, where=None):
    shown = text(await table.do(who, "waiting", where=where))
    return "Waiting on you" in shown and "sealed throw" in shown


# Playing it


async def test_the_card_says_what_would_move_and_becomes_the_reveal(table, armed):
    before = len(table.messages())
    card = await seal(table, table.ann, npc="ogre", stakes="Low blow")
    assert "to attack Ogre" in text(card)
    assert "> Low blow\nA hit takes 3 off Ogre, doubled on a match." in text(card)
    assert labels(card) == [*RATINGS, "Cancel"]
    assert table.dice.rolled == []

    await rate(table, card, HIT)

    assert "Ogre: 6/6 → 3/6" in text(card)
    assert "threw 5 and Ogre threw 6. Distance 2 at rating 3." in text(card)
    assert f"Rated by {table.gm.mention}" in text(card)
    assert (len(table.messages()) - before, table.pinged(card)) == (1, {"gm"})
    assert labels(card) == ["Details"]


async def test_a_defence_shows_the_players_chance_and_takes_the_foes_damage(table, armed):
    card = await seal(table, table.ann, npc="Ogre", defend=True)
    assert "A hit takes 4 off Mara" in text(card)
    assert (rating(card, 1), rating(card, 5)) == ("1 · 90%", "5 · 10%")
    await rate(table, card, CRITICAL)
    assert "10/10 → 2/10" in text(card)


async def test_a_defence_against_nobody_says_that_it_is_one(table):
    card = await seal(table, table.ann, defend=True)
    assert "has made a sealed throw, to defend." in text(card)
    await rate(table, card, MISS)
    assert "Success" in text(card)


async def test_the_card_follows_a_change_of_damage(table, armed):
    card = await seal(table, table.ann, npc="Ogre")
    await table.arm(table.ann, "Mara", damage=1)
    assert "A hit takes 1 off Ogre" in text(card)
    await rate(table, card, HIT)
    assert "6/6 → 5/6" in text(card)


async def test_random_is_sealed_when_it_is_tapped(table):
    table.dice.next(9)
    card = await seal(table, table.ann, "Random")
    await rate(table, card, 2)
    assert "threw 9 and the bot threw 2" in text(card)


async def test_which_character_goes_on_to_the_pad_with_what_was_typed(table, armed):
    await table.arm(table.ann, "Twin", points=4, damage=1)
    thread = table.thread(games.channel(table))
    which = await table.do(table.ann, "digits throw", stakes="Low blow", where=thread)
    assert list(menu(which)) == ["Mara", "Twin"]
    await table.tap(table.ann, await pick(table, table.ann, which, "Twin"), "5")
    assert "Twin" in text(table.last(thread))
    assert "Low blow" in text(table.last(thread))


async def test_a_sheet_is_brought_into_a_game_on_the_way_to_the_pad(table, armed, keep):
    question = await table.do(table.ann, "digits throw", where=keep)
    await table.tap(table.ann, await games.bring_in(table, table.ann, question), "5")
    assert "Mara" in text(table.last(keep))


# Secrecy


async def all_before_the_rating(path, number):
    """What a GM can see or ask for, but for the ids that are random."""
    async with seated(path) as table:
        gm = table.gm
        await arm_party(table)
        await add(table, "Ogre", 6, damage=4)
        await have_called(table)
        await seal(table, table.ann, number, post=await write(table, table.ann))
        await table.wait(HOUR)  # so that the reminders have an order
        doomed = await seal(table, table.ann, number, npc="Ogre", defend=True)
        card = await seal(table, table.ann, number, npc="Ogre")
        await table.tap(gm, doomed, "Cancel")
        await table.restart()
        await table.wait(2 * DAY)
        asked = [
            await table.do(gm, command, **options)
            for command, options in (
                ("waiting", {}),
                ("game status", {}),
                ("game log", {}),
                ("game log", {"file": True}),
                ("game stats", {}),
                ("game stats", {"character": "Mara"}),
                ("game void", {"number": number_of(card)}),
                ("character show", {"character": "Mara"}),
                ("character export", {}),
            )
        ]
        suggested = [
            await gm.autocomplete(table.channel, command, option, "")
            for command, option in (("game log", "character"), ("digits throw", "npc"))
        ]
        seen = [
            (
                each.content,
                [embed.to_dict() for embed in each.embeds],
                controls(each),
                [table.env.backend.cdn.get(file.url) for file in each.attachments],
            )
            for each in (*table.messages(), *table.dms(gm), *asked)
        ]
        assert throws_kept(table) == [number, number]
        shown = repr([seen, suggested, table.dice.rolled])
        for (random_id,) in table.query("SELECT id FROM rounds UNION SELECT id FROM characters"):
            shown = shown.replace(str(random_id), "id")
        return shown


async def test_nothing_that_a_gm_can_see_or_the_bot_logs_depends_on_the_number(tmp_path, caplog):
    for ours in ("bot", "cogs"):
        caplog.set_level(logging.DEBUG, ours)
    played = []
    for number in (2, 7, 10):
        caplog.clear()
        seen = await all_before_the_rating(tmp_path / f"{number}.db", number)
        logged = [it.getMessage() for it in caplog.records if it.name.startswith(("bot", "cogs"))]
        played.append((seen, [re.sub(r"\S*\.db|\d{12,}", "", each) for each in logged]))
    assert played[0] == played[1] == played[2]


@pytest.mark.logs_errors
async def test_a_fault_in_sealing_logs_no_number(table, caplog):
    pad = await table.do(table.ann, "digits throw")
    table.query(
        "CREATE TRIGGER fault BEFORE INSERT ON participants BEGIN SELECT raise(FAIL, 'no'); END"
    )
    await table.tap(table.ann, pad, "7")
    assert "An interaction failed" in caplog.text
    assert not re.search(r"seal:\d+:7|throw=7", caplog.text)
    table.query("DROP TRIGGER fault")
    assert "You threw **7**" in (await table.tap(table.ann, pad, "7")).content


# Bad input


async def test_a_throw_is_final(table):
    pad = await table.do(table.ann, "digits throw")
    other = id_of(pad, "9")
    await table.tap(table.ann, pad, "5")
    assert "already done" in await table.refused(table.stale(table.ann, pad, other))
    assert throws_kept(table) == [5]


async def test_only_a_gm_rates_and_nobody_their_own(table):
    card, own = await seal(table, table.ann), await seal(table, table.gm)
    for who, on, why in (
        (table.bob, card, "Only a GM can rate"),
        (table.ann, card, "Nobody rates their own"),
        (table.gm, own, "Nobody rates their own"),
    ):
        assert why in await table.refused(who.click(on, label=rating(on)))
    assert "Only a GM or its" in await table.refused(table.bob.click(card, label="Cancel"))


async def test_another_games_gm_cannot_rate(table, keep):
    card = await seal(table, table.ann)
    assert "Only a GM" in await table.refused(table.dan.click(card, label=rating(card)))


async def test_of_two_ratings_at_once_the_first_stands(table, armed):
    other, card = table.join("keeper", manage_guild=True), await seal(table, table.ann, npc="Ogre")
    table.dice.next(HIT)
    taps = (table.gm, id_of(card, RATINGS[2])), (other, id_of(card, RATINGS[0]))
    _, late = await table.at_once(card, *taps)
    assert late.response.ephemeral
    assert "already been rated" in late.response.content
    assert "at rating 3" in text(card)
    assert (table.dice.rolled, table.query("SELECT count(*) FROM ledger WHERE number")) == (
        [HIT],
        [(1,)],
    )


async def test_a_rating_and_a_cancel_each_shut_out_the_other(table):
    rated, cancelled = await seal(table, table.ann), await seal(table, table.ann)
    cancel, three = id_of(rated, "Cancel"), id_of(cancelled, RATINGS[2])
    await rate(table, rated)
    await table.tap(table.ann, cancelled, "Cancel")
    assert "already over" in await table.refused(table.stale(table.ann, rated, cancel))
    assert "was cancelled" in await table.refused(table.stale(table.gm, cancelled, three))


async def test_a_fourth_throw_waits_for_room_in_that_game_only(table, keep):
    early_pad = await table.do(table.ann, "digits throw")
    cards = [await seal(table, table.ann) for _ in range(3)]
    assert "3 throws waiting" in await table.refuse(table.ann, "digits throw")
    assert "3 throws waiting" in await table.refused(table.ann.click(early_pad, label="5"))
    await seal(table, table.ann, where=keep)
    await rate(table, cards[0])
    assert "You threw" in text(await table.tap(table.ann, early_pad, "5"))


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"stakes": "x" * 999}, "The stakes"),
        ({"npc": "x" * 999}, "name"),
        ({"npc": "Orge"}, "Ogre"),
    ],
)
async def test_what_is_mistyped_is_refused_before_the_pad(table, armed, options, why):
    assert why in await table.refuse(table.ann, "digits throw", **options)


# Alerts


async def test_it_pings_the_last_caller_else_the_games_gms(table, keep):
    assert table.pinged(await seal(table, table.ann, where=keep)) == {"cat", "dan"}
    assert table.pinged(await seal(table, table.dan, where=keep)) == {"cat"}
    await have_called(table, table.cat, keep)
    assert table.pinged(await seal(table, table.ann, where=keep)) == {"cat"}
    await table.do(table.cat, "game away", where=keep)
    assert table.pinged(await seal(table, table.ann, where=keep)) == {"dan"}


async def test_a_private_thread_alerts_no_gm_who_has_not_been_in_it(table):
    await games.start(table, table.gm, "Keep")
    thread = table.thread(private=True)
    for each in (table.bot, table.ann):
        table.env.backend.add_thread_member(thread.id, each.id)
    assert table.pinged(await seal(table, table.ann, where=thread)) == set()


async def test_throwing_and_cancelling_pings_a_gm_three_times_an_hour(table):
    await have_called(table)
    for pinged in [{"gm"}] * 3 + [set()] * 3:
        card = await seal(table, table.ann)
        assert table.pinged(card) == pinged
        await table.tap(table.ann, card, "Cancel")
    await table.wait(HOUR + 1)
    assert table.pinged(await seal(table, table.ann)) == {"gm"}


async def test_throws_that_a_gm_rates_do_not_count_against_that_limit(table):
    await have_called(table)
    for _ in range(5):
        card = await seal(table, table.ann)
        assert table.pinged(card) == {"gm"}
        await rate(table, card)


async def test_it_has_one_reminder_and_no_deadline(table):
    await table.do(table.gm, "game settings", deadline="2d")
    await have_called(table)
    card, pings = await seal(table, table.ann), games.Pings(table)
    await table.wait(60 * DAY)
    assert pings() == [{"gm"}]
    assert "waiting for your rating" in text(table.last())
    assert await waits_on(table, table.gm)
    await rate(table, card)
    assert not await waits_on(table, table.gm)
    assert pings() == []


# Where it meets the rest


async def test_a_gms_cancel_tells_the_thrower_and_their_own_tells_nobody(table):
    own, other = await seal(table, table.ann), await seal(table, table.ann)
    pings = games.Pings(table)
    await table.tap(table.ann, own, "Cancel")
    assert table.last().id == other.id
    await table.tap(table.gm, other, "Cancel")
    assert pings() == [{"ann"}]
    assert_cancelled(table, other)


async def test_it_ends_with_its_game_and_so_does_its_pad(table, keep):
    card = await seal(table, table.ann, where=keep)
    pad = await table.do(table.ann, "digits throw", where=keep)
    await games.end(table, table.dan, keep)
    assert_cancelled(table, card)
    assert "expired" in await table.refused(table.ann.click(pad, label="5"))


async def test_a_pause_holds_its_reminder_and_not_its_rating(table, keep):
    first, _ = await seal(table, table.ann, where=keep), await seal(table, table.bob, where=keep)
    await table.do(table.dan, "game pause", where=keep)
    pings = games.Pings(table, keep)
    await table.wait(9 * DAY)
    assert (pings(), "Paused" in text(first)) == ([], True)
    await rate(table, first, by=table.dan)
    await table.do(table.dan, "game pause", duration="off", where=keep)
    await table.wait(2 * DAY)
    (reminder,) = table.saying("waiting for your rating", keep)
    assert number_of(reminder) == 2


async def test_a_void_waits_for_the_rating_and_then_gives_the_damage_back(table, armed):
    card = await seal(table, table.ann, npc="Ogre")
    assert "no result yet" in await table.refuse(table.gm, "game void", number=1)
    await rate(table, card, HIT)
    assert "3/6 → 6/6" in await games.change(table, table.gm, "game void", number=1)
    assert "~~" in card.content


async def test_deleting_its_sheet_cancels_it(table, armed):
    card = await seal(table, table.ann, npc="Ogre", defend=True)
    assert "Cancel it" in await table.refuse(table.ann, "character delete", character="Mara")
    question = await table.do(table.gm, "character delete", character="Mara")
    await table.tap(table.gm, question, "Delete")
    assert_cancelled(table, card)


async def test_deleting_the_gms_own_sheet_leaves_it_waiting_on_them(table):
    await table.create(table.gm, "Keeper")
    await have_called(table)
    await seal(table, table.ann)
    question = await table.do(table.gm, "character delete", character="Keeper")
    await table.tap(table.gm, question, "Delete")
    assert await waits_on(table, table.gm)


async def test_a_thrower_who_is_taken_out_of_the_game_takes_it_along(table, keep):
    await table.create(table.ann, "Mara", where=keep)
    card = await seal(table, table.ann, where=keep)
    await table.do(table.dan, "game edit", remove_player=table.ann, where=keep)
    assert_cancelled(table, card)


async def test_a_throw_brings_its_player_back_and_outlasts_their_going_away(table, armed):
    await table.do(table.ann, "game away")
    card = await seal(table, table.ann)
    assert "🌙" not in await games.status(table)
    await table.do(table.ann, "game away")
    await rate(table, card, HIT)
    assert "Success" in text(card)


@pytest.mark.parametrize("how", ["forgotten", "excused"])
async def test_when_its_gm_goes_it_turns_to_the_games_others(table, keep, how):
    await have_called(table, table.cat, keep)
    card, pings = await seal(table, table.ann, where=keep), games.Pings(table, keep)
    if how == "forgotten":
        await forget(table, table.cat)
        assert held_about(table, table.cat) == []
    else:
        await table.do(table.cat, "game excuse", player=table.cat, where=keep)
    assert f"{table.dan.mention}, tap a rating." in text(card)
    assert (pings(), await waits_on(table, table.dan)) == ([{"dan"}], True)
    await rate(table, card, HIT, by=table.dan)
    assert "threw 5" in text(card)


@pytest.mark.parametrize("how", ["away", "stepped down"])
async def test_the_reminder_goes_to_the_other_gms_if_its_own_has_gone(table, keep, how):
    await have_called(table, table.cat, keep)
    await seal(table, table.ann, where=keep)
    if how == "away":
        await table.do(table.cat, "game away", where=keep)
    else:
        await table.do(table.dan, "game edit", remove_gm=table.cat, where=keep)
    pings = games.Pings(table, keep)
    await table.wait(2 * DAY)
    assert (pings(), await waits_on(table, table.dan)) == ([{"dan"}], True)


async def test_a_thrower_cannot_alert_more_gms_by_excusing_one(table, keep):
    await have_called(table, table.cat, keep)
    await seal(table, table.ann, where=keep)
    pings = games.Pings(table, keep)
    await table.do(table.ann, "game excuse", player=table.cat, where=keep)
    assert (pings(), await waits_on(table, table.dan)) == ([], True)


async def test_any_gm_can_rate_it_once_the_only_one_asked_is_forgotten(table):
    await have_called(table)
    card = await seal(table, table.ann)
    await forget(table, table.gm)
    assert "waits for a GM" in text(card)
    await rate(table, card, HIT, by=table.join("keeper", manage_guild=True))
    assert "Success" in text(card)


async def test_a_forgotten_thrower_leaves_no_throw_post_or_stakes(table, armed):
    posts = [await write(table, table.ann) for _ in range(3)]
    await rate(table, await seal(table, table.ann, post=posts[0]))
    await rate(table, await seal(table, table.ann, stakes="Secretstakes"))
    await seal(table, table.ann, stakes="Secretstakes")
    card = await seal(table, table.ann, post=posts[1])
    await table.do(table.ann, "digits throw", stakes="Secretstakes")

    await forget(table, table.ann)

    assert_cancelled(table, card)
    assert link_to(table, posts[1]) not in text(card)
    assert not [line for each in (table.ann, *posts) for line in held_about(table, each)]
    assert b"Secret" not in on_disk(table)


async def test_a_forgotten_rater_leaves_the_throwers_stakes_and_post(table):
    post = await write(table, table.ann)
    await rate(table, await seal(table, table.ann, post=post))
    await rate(table, await seal(table, table.ann, stakes="Low blow"))
    await forget(table, table.gm)
    assert held_about(table, table.gm) == []
    log = text(await table.do(table.ann, "game log"))
    assert "Low blow" in log
    assert link_to(table, post) in log


async def test_a_fallen_foe_cancels_a_defence_and_is_named_on_an_attack(table, armed):
    first = await seal(table, table.ann, npc="Ogre")
    second = await seal(table, table.bob, npc="Ogre")
    defence = await seal(table, table.cat, npc="Ogre", defend=True)
    await rate(table, first, CRITICAL)
    assert "Cancelled" in text(defence)
    assert table.pinged(table.last()) == {"cat"}
    assert "Ogre is down or removed" in text(table.last())
    assert "Ogre is already down." in text(second)
    assert "Ogre is down" in await table.refuse(table.dan, "digits throw", npc="Ogre")
    await table.do(table.gm, "game void", number=number_of(first))
    assert "A hit takes 4 off Ogre" in text(second)


async def test_a_removed_foe_cancels_a_defence_and_takes_nothing_from_an_attack(table, armed):
    attack = await seal(table, table.ann, npc="Ogre")
    defence = await seal(table, table.cat, npc="Ogre", defend=True)
    await table.do(table.gm, "counter remove", name="Ogre")
    assert "Cancelled" in text(defence)
    assert "Points move only if Ogre is a counter" in text(attack)
    await rate(table, attack, HIT)
    assert "→" not in text(attack)


async def test_it_moves_with_its_place_to_a_new_games_gm(table):
    where = games.channel(table)
    card = await seal(table, table.ann, where=where)
    await games.start(table, table.gm, "Keep", where)
    await table.do(table.gm, "game edit", add_gm=table.dan, where=where)
    assert "#1 sealed throw" in await games.status(table, table.dan, where)
    await rate(table, card, HIT, by=table.dan)
    assert "Success" in text(card)


async def test_it_is_cancelled_with_its_place_and_its_thrower_hears(table):
    thread = table.thread()
    await seal(table, table.ann, where=thread)
    await games.delete(table, thread)
    assert throws_kept(table) == []
    assert "cancelled" in text(table.dms(table.ann)[-1])


@pytest.mark.parametrize("fault", ["refused", "deleted"])
async def test_a_card_that_is_lost_comes_back_with_the_same_throw(table, fault):
    await have_called(table)
    pad = await table.do(table.ann, "digits throw")
    if fault == "refused":
        table.fail_sends(table.channel, 50013)
    await table.tap(table.ann, pad, "8")
    if fault == "deleted":
        table.env.backend.delete_message(table.channel.id, table.last().id)
    table.mend_discord()
    await table.wait(2 * DAY)
    (card,) = table.saying("has made a sealed throw")
    await rate(table, card)
    assert "threw 8" in text(card)


async def test_a_counter_added_before_the_rating_takes_the_damage(table):
    await arm_party(table)
    card = await seal(table, table.ann, npc="troll")
    assert "only if troll is a counter when this is rated" in text(card)
    await add(table, "Troll", 10)
    await rate(table, card, HIT)
    assert "Troll: 10/10 → 7/10" in text(card)


async def test_a_renamed_foe_has_one_name_on_the_card_and_the_result(table, armed):
    card = await seal(table, table.ann, npc="Ogre")
    await table.do(table.gm, "counter change", name="Ogre", rename="Vampire")
    assert ("Ogre" in text(card), "to attack Vampire" in text(card)) == (False, True)
    await rate(table, card, HIT)
    assert ("Ogre" in text(card), "Vampire: 6/6 → 3/6" in text(card)) == (False, True)
