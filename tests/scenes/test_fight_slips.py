"""Bad input in a fight, its secrets, and its largest size."""

import logging
import re

import pytest

from tests.support import games
from tests.support.fights import (
    STRUCK,
    attack,
    defend,
    details_of,
    enemy_menu,
    filled_in,
    line_of,
    next_round,
    pad_of,
    start_fight,
    tap_for_pad,
    ticked,
)
from tests.support.lives import ids, points_of
from tests.support.posts import offer, write
from tests.support.rounds import (
    CRITICAL,
    HIT,
    MISS,
    add,
    arm_party,
    menu,
    pick,
    summaries,
    summary,
    values,
)
from tests.support.table import answer, controls, id_of, labels, seated, text


@pytest.fixture
async def armed(table):
    await arm_party(table)


@pytest.fixture
async def card(table, armed):
    """The Ogre goes for Mara and the Rat for Bo."""
    await add(table, "Ogre", 20, damage=4)
    await add(table, "Rat", 3, damage=1)
    return await start_fight(table, table.ann, table.bob)


async def test_a_fight_needs_a_gm_a_standing_enemy_and_a_player(table, armed):
    assert "/counter add" in await table.refuse(table.gm, "digits fight", rating=3)
    await add(table, "Ogre", 20)
    assert "Only a GM" in await table.refuse(table.ann, "digits fight", rating=3)
    assert "500" in await table.refuse(table.gm, "digits fight", rating=3, stakes="x" * 501)
    await table.refuse(table.gm, "digits fight", rating=3, deadline="soon")

    async def refusal(*players):
        return await table.refused(table.gm.submit_modal(form, filled_in(form, players)))

    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    await refusal(table.bot)
    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    await table.do(table.gm, "digits points", character="Mara", set=0)
    assert "Everyone picked is down" in await refusal(table.ann)
    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    await table.do(table.gm, "counter remove", name="Ogre")
    assert "/counter add" in await refusal(table.bob)


async def test_a_place_has_one_fight_and_only_a_gm_carries_it_on_once(table, card):
    assert "round #1" in await table.refuse(table.gm, "digits fight", rating=3)
    assert "weren't called" in await table.refused(table.cat.click(card, label="Pass"))
    await table.tap(table.gm, card, "Resolve now")
    over = summary(table)
    for label in ("Next round", "Change…", "End fight"):
        assert "Only a GM can run" in await table.refused(table.ann.click(over, label=label))
    onward, end = id_of(over, "Next round"), id_of(over, "End fight")
    await table.at_once(over, (table.gm, onward), (table.gm, onward), (table.gm, end))
    assert (len(table.saying("Round 2.")), "The fight" in text(over)) == (1, False)


async def test_a_form_with_too_many_enemies_offers_groups_whole_and_says_so(table, armed):
    await add(table, "Rat", 3, count=12)
    await add(table, "Bat", 3, count=12)
    form = await table.gm.slash(table.channel, "digits fight", rating=3)
    assert "whole groups only" in form.modal["components"][1]["label"]
    assert list(values(enemy_menu(form))) == ticked(form) == ["Rat: all 12", "Bat: all 12"]
    assert len(menu(await start_fight(table, table.ann))) == 24


@pytest.mark.parametrize("others", [0, 2])
async def test_two_who_fell_one_enemy_at_once_each_get_a_true_result(table, armed, others):
    await add(table, "Rat", 3)
    if others:
        await add(table, "Bat", 3, count=others)
    card = await start_fight(table, table.ann, table.bob, acts="party")
    for who in (table.ann, table.bob) if others else ():
        await pick(table, who, card, "Rat")
    table.dice.next(HIT)
    five = id_of(card, "5")
    _, late = await table.at_once(card, (table.ann, five), (table.bob, five))
    assert ("Rat is down" if others else "#1") in text(answer(late))
    assert text(table.last()).count("hits Rat") == 1
    assert (answer(late).ephemeral, table.dice.rolled) == (True, [HIT])


@pytest.mark.parametrize("by_dm", [True, False])
async def test_a_second_tap_to_attack_only_brings_back_the_pad(table, card, by_dm):
    on = pad_of(table, table.ann) if by_dm else card
    await pick(table, table.ann, on, "Ogre")
    taps = [(table.ann, id_of(on, label)) for label in ("5", "7", "Random", "Pass")]
    *_, last = await table.at_once(on, *taps)
    assert "Tap a number to defend" in text(answer(last))
    assert "to defend against Ogre" in line_of(card, "Mara")
    assert len(table.dice.rolled) == 1


async def test_a_number_that_met_a_question_is_never_kept_as_the_defence(table, card):
    await table.at_once(card, (table.ann, id_of(card, "7")), (table.ann, id_of(card, "Pass")))
    await table.tap(table.bob, card, "7")
    await table.tap(table.bob, card, "Pass")
    await table.tap(table.gm, card, "Resolve now")
    assert text(summary(table)).count("defence thrown for them") == 2


async def test_whoever_passes_is_asked_which_character_defends_however_long_they_take(table):
    await table.do(table.ann, "digits character", name="Mara", points=10)
    await games.start(table, table.gm, "The Deep", where=(room := games.channel(table)))
    await add(table, "Rat", 30, damage=4, count=2, where=room)
    card = await start_fight(table, table.ann, table.bob, where=room)
    await pick(table, table.ann, card, "Rat 1")
    question = await table.tap(table.ann, await tap_for_pad(table, table.ann, card, "Pass"), "5")
    await defend(table, table.bob, await tap_for_pad(table, table.bob, card, "Pass"))
    table.dice.next(STRUCK, STRUCK)
    await games.bring_in(table, table.ann, question)
    assert "10/10 → 6/10" in line_of(summaries(table, room)[0], "Mara")


@pytest.mark.parametrize(
    ("command", "options", "left"),
    [
        ("counter remove", {}, "10/10"),
        ("counter change", {"set": 0}, "10/10"),
        ("counter change", {"rename": "Troll"}, "6/10"),
        ("counter change", {"add": 3}, "6/10"),
        ("counter change", {"hidden": True}, "6/10"),
    ],
)
async def test_an_enemy_that_changes_in_mid_round_hangs_nothing(
    table, card, command, options, left
):
    pad = await attack(table, table.ann, pad_of(table, table.ann), HIT, "Ogre")
    await attack(table, table.bob, card, HIT, "Rat")
    await table.do(table.gm, command, name="Ogre", **options)
    if labels(pad):
        assert f"Going for you: {options.get('rename', 'Ogre')}." in text(pad)
        await defend(table, table.ann, pad, STRUCK)
    assert (len(summaries(table)), await points_of(table, "Mara")) == (1, left)
    assert ("/20" in text(summary(table))) == ("hidden" not in options and bool(options))


async def test_a_character_renamed_and_healed_in_mid_round_takes_the_strike(table, card):
    await table.do(table.gm, "digits points", character="Mara", set=0)
    pad = await attack(table, table.ann, card, MISS, "Ogre")
    await attack(table, table.bob, card, HIT, "Rat")
    await table.do(table.ann, "character edit", character="Mara", name="Nell")
    await table.do(table.gm, "digits points", character="Nell", set=7)
    await defend(table, table.ann, pad, STRUCK)
    assert await points_of(table, "Nell") == "3/10"
    assert "7/10 → 3/10" in text(summary(table))


async def test_only_a_gm_aims_a_standing_enemy_at_a_player_in_an_open_round(table, card):
    assert len(controls(await details_of(table, table.bob, card, "Mara (ann)"))) == 1
    shown = await details_of(table, table.gm, card, "Mara (ann)")
    aiming = controls(shown)[1]
    await attack(table, table.bob, card, HIT, "Rat")
    attempt = table.gm.select(shown, [values(aiming)["Rat"]], custom_id=aiming["custom_id"])
    assert "down or removed" in await table.refused(attempt)
    await table.tap(table.gm, card, "Resolve now")
    attempt = table.gm.select(shown, [values(aiming)["Rat"]], custom_id=aiming["custom_id"])
    await table.refused(attempt)


async def seen_by_others(table, card):
    """All that the channel, Bob and the GM can read or tap."""
    shown = [*table.messages(), *table.dms(table.bob)]
    for who in (table.bob, table.gm):
        shown.append(await details_of(table, who, card, "Mara (ann)"))
        for command in ("game log", "game status", "waiting"):
            shown.append(await table.do(who, command))
    shown.append(await table.do(table.bob, "game stats", character="Mara"))
    said = " ".join(f"{text(each)} {labels(each)} {ids(each)}" for each in shown)
    said += table.file(await table.do(table.gm, "game log", file=True)).decode()
    return re.sub(r"\d{9,}|\d+-\d+-\d+[ T][\d:]+", "", said)


@pytest.mark.parametrize("ending", [None, "Cancel"])
async def test_nothing_that_others_can_see_depends_on_a_defence_throw(tmp_path, caplog, ending):
    caplog.set_level(logging.DEBUG, "bot")
    seen = []
    for number in (3, 8):
        async with seated(tmp_path / f"{number}.db") as table:
            await arm_party(table)
            await add(table, "Ogre", 20, damage=4)
            card = await start_fight(table, table.ann, table.bob)
            pad = await attack(table, table.ann, card, HIT)
            caplog.clear()
            assert f"You threw {number}" in text(await defend(table, table.ann, pad, number=number))
            logged = [it.getMessage() for it in caplog.records if it.name.startswith("bot")]
            if ending:
                await table.tap(table.gm, card, ending)
            seen.append((await seen_by_others(table, card), re.sub(r"[\d.]{3,}", "", str(logged))))
    assert seen[0] == seen[1]


async def test_a_hidden_enemy_shows_nothing_but_what_its_blows_show(table, armed):
    secrets = {"damage": 77, "rating": 1, "attack_rating": 5, "note": "a shapeshifter"}
    await add(table, "Wight", 4321, hidden=True, **secrets)
    await add(table, "Rat", 30, damage=1)
    assert ticked(await table.gm.slash(table.channel, "digits fight", rating=3)) == ["Rat"]
    card = await start_fight(table, table.ann, table.bob, enemies=["Wight", "Rat"])

    async def seen():
        shown = [*table.messages(), *table.dms(table.ann), *table.dms(table.bob)]
        shown += [await table.do(table.bob, command) for command in ("game log", "game status")]
        shown.append(await details_of(table, table.bob, card, "Mara (ann)"))
        said = " ".join(f"{text(each)} {controls(each)}" for each in shown)
        return re.sub(r"\d{9,}", "", said)

    assert not re.search(r"43\d\d|77|shapeshifter|[19]0%|rating [15]", await seen())
    pad = await attack(table, table.ann, pad_of(table, table.ann), CRITICAL, "Wight")
    await defend(table, table.ann, pad)
    assert not re.search(r"43\d\d|77|shapeshifter|[19]0%|rating 5", await seen())
    await defend(table, table.bob, await attack(table, table.bob, card, MISS, "Rat"), MISS, MISS)
    await table.do(table.gm, "game void", number=2)
    await next_round(table)
    assert not re.search(r"43\d\d|77|shapeshifter|[19]0%", await seen())


async def test_a_private_threads_goblin_does_not_reinforce_a_public_fight(table, armed):
    await add(table, "Goblin", 30, count=2)
    await table.tap(table.gm, await start_fight(table, table.ann), "Resolve now")
    await add(table, "Goblin", 30, where=table.thread(private=True))
    assert "Goblin 3" not in text(await next_round(table))


def fits(message):
    lengths = [len(each.description) for each in message.embeds]
    return len(message.content) <= 2000 and max(lengths, default=0) <= 4096 and sum(lengths) <= 6000


@pytest.mark.parametrize("filler", ["x", "*"])  # an asterisk takes twice the room once escaped
@pytest.mark.parametrize("size", [1, 10])
async def test_the_largest_fight_loses_no_players_line(table, filler, size):
    players = [table.join(f"p{at}".ljust(32, filler)) for at in range(size)]
    for at, player in enumerate(players):
        name = f"C{at}".ljust(64, filler)
        await table.do(player, "digits character", name=name, points=9999, damage=999)
    for name, count, rating in (("A", 12, 1), ("B", 12, 2), ("C", 1, 3)):
        traits = {"damage": 999, "rating": rating, "attack_rating": rating, "note": filler * 60}
        await add(table, name.ljust(61, filler), 9999, count=count, **traits)
    card = await start_fight(table, *players, stakes=filler * 500, deadline="1d")
    for player, target in zip(players, menu(card), strict=False):
        await pick(table, player, card, target)
        await attack(
            table, player, await offer(table, player, await write(table, player)), CRITICAL
        )
    assert (text(card).count("to defend against"), "Deadline" in text(card)) == (size, True)
    assert all(map(fits, [card, *(pad_of(table, each) for each in players)]))

    table.dice.next(*[CRITICAL] * (25 + size))
    await table.tap(table.gm, card, "Resolve now")
    said = text(summary(table))
    assert (fits(summary(table)), said.count("is hit by"), said.count("Points:")) == (
        True,
        25,
        size,
    )
    assert "🎯" in said
    assert said.count("[the post]") == (0 if (size, filler) == (10, "*") else size)
    shown = await table.tap(table.gm, summary(table), "Details")
    if size > 1:
        shown = await pick(table, table.gm, shown, next(iter(menu(shown))))
        assert text(shown).count("Distance") == 4
    assert fits(shown)
