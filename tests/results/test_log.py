"""The log and its file: what each result says, in what order, and who may read it."""

import re
from datetime import UTC, datetime

import pytest

from tests.support.fights import FENDED, STRUCK, attack, defend, next_round, start_fight
from tests.support.log import (
    OPEN_TO_ALL,
    channel_denying,
    duel,
    names_of,
    numbers_in,
    private_thread,
    rows_of,
)
from tests.support.rounds import (
    CRITICAL,
    HIT,
    MISS,
    WON,
    add,
    arm_party,
    fight,
    party,
    rank_party,
    roll,
    summary,
    throw,
)
from tests.support.table import DAY, HOUR, labels, text

RELEASED_COLUMNS = [
    "number",
    "time_utc",
    "game",
    "status",
    "character",
    "player",
    "result",
    "note",
    "caller",
    "attribute",
    "rank",
    "hits_needed",
    "harmless",
    "dice",
    "gear",
    "strain",
    "helper",
    "defender",
    "defender_player",
    "rating",
    "attack",
    "defence",
    "distance",
    "damage",
    "corrected_by",
]


def numbers(page):
    return [int(each) for each in re.findall(r"^#(\d+)", text(page), re.MULTILINE)]


async def log_lines(table):
    return text(await table.do(table.gm, "game log")).splitlines()[1:]


async def log_rows(table):
    return rows_of(table, await table.do(table.gm, "game log", file=True))


def link_to(table, message):
    return f"https://discord.com/channels/{table.guild.id}/{message.channel_id}/{message.id}"


async def test_a_challenge_is_logged_by_when_it_was_revealed(table):
    await table.create(table.ann, "Mara")
    opened = table.env.now()
    card = await table.challenge(stakes="The key", damage=3)
    await table.wait(HOUR)
    await table.roll(table.ann)
    await table.wait(2 * HOUR)
    await table.tap(table.ann, card, "4")
    await table.tap(table.bob, card, "4")
    reveal = table.last()

    latest, earlier = await log_lines(table)
    said, stakes, date, link = latest.split(" · ")
    assert said == (
        f"#1 Mara (4) against {table.bob.mention} (bob) (4): "
        "Attacker wins: Critical success, 6 damage"
    )
    assert (stakes, link) == ("“The key”", f"[view]({link_to(table, reveal)})")
    came = int(re.fullmatch(r"<t:(\d+):d>", date)[1])
    assert came - opened.timestamp() == pytest.approx(3 * HOUR, abs=60)
    assert earlier.startswith("#2 Mara")

    test, challenge = await log_rows(table)
    assert (test["number"], challenge["number"], challenge["damage"]) == ("2", "1", "6")
    assert challenge["time_utc"] == f"{datetime.fromtimestamp(came, UTC):%Y-%m-%d %H:%M:%S}"
    assert challenge["opened_utc"] < test["time_utc"] < challenge["time_utc"]
    assert challenge["link"] == link_to(table, reveal)


async def test_a_tests_line_has_its_reason_its_strain_and_a_link(table):
    await table.create(table.ann, "Mara")
    result = await table.roll(table.ann, 2, 2, 3, 5, reason="over the [wall](https://a.test)")
    await table.do(table.gm, "wid amend", number=1, hits_needed=2)

    (line,) = await log_lines(table)
    said, reason, _, link = line.split(" · ")
    assert said == f"#1 Mara, athleticism: Failure, 3 strain (amended by {table.gm.mention} (gm))"
    assert reason.startswith(r"“over the \[wall\]")
    assert link == f"[view]({link_to(table, result)})"


async def test_a_result_that_was_never_posted_links_to_its_place(table):
    card = await table.challenge()
    table.fail_sends(table.channel, 50013)
    await table.tap(table.gm, card, "Resolve now")
    (row,) = await log_rows(table)
    assert row["link"] == f"https://discord.com/channels/{table.guild.id}/{table.channel.id}"


async def test_a_throw_made_for_someone_is_marked_in_their_dm_the_log_and_its_file(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")
    await table.tap(table.bob, await table.challenge(damage=3, deadline="1d"), "4")
    table.dice.next(5)
    await table.wait(DAY + 1)
    for thrower in (table.ann, None):
        card = await table.challenge()
        if thrower:
            await table.tap(thrower, card, "1")
        await table.tap(table.gm, card, "Resolve now")

    pad = text(table.dms(table.ann)[0])
    assert f"I threw at random for {table.ann.mention}" in pad
    assert "3 damage" in pad
    assert "#1 Mara (5, thrown for them) against Bo (4):" in (await log_lines(table))[-1]
    marks = [(row["made_for"], row["made_by"]) for row in await log_rows(table)]
    assert marks == [("player", "bot"), ("defender", "bot"), ("both", "bot")]


async def test_a_roll_made_for_someone_says_who_made_it(table):
    await table.create(table.ann, "Mara")
    await table.roll(table.ann)
    await table.roll(table.gm, character="Mara")
    await table.tap(table.gm, await table.call(table.ann), "Resolve now")

    absent, by_gm, own = await log_lines(table)
    assert "(rolled for them by the bot)" in absent
    assert f"(rolled for them by {table.gm.mention} (gm))" in by_gm
    assert "for them" not in own
    marks = [
        (row["made_for"], row["made_by"], row["made_by_name"]) for row in await log_rows(table)
    ]
    assert marks == [("", "", ""), ("player", table.gm.mention, "gm"), ("player", "bot", "")]


async def test_a_calls_exchanges_are_logged_without_a_hidden_counters_figures(table):
    await table.create(table.ann, "Mara")
    await table.do(table.gm, "counter add", name="Ogre", total=8765, damage=432, hidden=True)
    terms = {"rating": 4, "player": table.ann, "npc": "Ogre", "stakes": "The bridge"}
    attack = await table.do(table.gm, "digits call", damage=7, **terms)
    table.dice.next(4)
    await table.tap(table.ann, attack, "3")
    defence = await table.do(table.gm, "digits call", defend=True, **terms)
    table.dice.next(1, 6)
    await table.tap(table.gm, defence, "Resolve now")

    missed, hit = (line.split(" · ")[:2] for line in await log_lines(table))
    assert hit == ["#2 Mara (3) against Ogre (4): Hit, 7 damage", "“The bridge”"]
    assert missed[0] == "#4 Ogre (6) against Mara (1, thrown for them): Miss"
    rows = await log_rows(table)
    assert [row["damage"] for row in rows] == ["7", "0"]
    assert not {"8765", "8758", "432"} & {cell for row in rows for cell in row.values()}


async def test_the_file_keeps_its_columns_and_adds_the_names_last_seen(table):
    await table.tap(table.gm, await table.challenge(), "Resolve now")
    await table.do(table.gm, "game void", number=1)
    table.env.backend.edit_member(table.guild.id, table.ann.id, {"nick": "=Annie"})
    await table.create(table.ann, "Mara")
    await table.tap(table.bob, await table.do(table.bob, "game forget"), "Forget me")

    (row,) = await log_rows(table)
    assert list(row)[: len(RELEASED_COLUMNS)] == RELEASED_COLUMNS
    assert {column: cell for column, cell in row.items() if column.endswith("_name")} == {
        "player_name": "'=Annie",
        "caller_name": "gm",
        "defender_player_name": "",
        "corrected_by_name": "gm",
        "made_by_name": "",
    }


async def test_a_page_of_the_longest_names_and_reasons_fits_a_phone(table):
    for who, letter in ((table.ann, "*"), (table.bob, "_")):
        await table.create(who, letter * 64)
    for _ in range(6):
        card = await table.challenge(stakes="[" * 500, damage=999)
        table.dice.next(10, 10)
        await table.tap(table.gm, card, "Resolve now")

    page = await table.do(table.cat, "game log")
    drawn = re.sub(r"<t:\d+:d>", "12/31/2026", re.sub(r"\]\(.*\)", "", page.embeds[0].description))
    drawn = re.sub(r"\\(.)|\*\*", r"\1", drawn)
    assert sum(-(-len(line) // 40) for line in drawn.splitlines()) <= 30  # rows of 40 characters
    assert numbers(page) == [6, 5, 4, 3, 2]


async def test_the_fullest_page_is_one_whole_embed(table):
    for who in (table.gm, table.ann, table.bob):
        table.env.backend.edit_member(table.guild.id, who.id, {"nick": "*" * 32})
    for number in range(1, 6):
        card = await table.challenge(stakes="[" * 500, damage=999)
        table.dice.next(10, 10)
        await table.tap(table.gm, card, "Resolve now")
        await table.do(table.gm, "game void", number=number)

    (embed,) = (await table.do(table.cat, "game log")).embeds
    assert len(embed.description) <= 4096
    assert embed.description.count("voided by") == embed.description.count("[view]") == 5


@pytest.fixture
async def places(table):
    """A result in each kind of place in a game that Ann helps to run, and two outside it."""
    places = {
        "tavern": table.channel,
        "thread": table.thread(),
        "private": private_thread(table, table.gm, table.ann, table.bob, table.cat),
        "road": table.guild.create_text_channel("road"),
        "vault": channel_denying(table, "vault", table.ann, "view_channel"),
        "past": channel_denying(table, "past", table.ann, "read_message_history"),
        "rival": table.guild.create_text_channel("rival"),
        "lobby": table.guild.create_text_channel("lobby"),
    }
    places["vault_thread"] = table.thread(places["vault"])
    for name in ("tavern", "road", "vault", "past"):
        await table.do(table.gm, "game start", name="Saltmarsh", where=places[name])
    await table.do(table.gm, "game edit", add_gm=table.ann)
    await table.do(table.gm, "game start", name="Rival", where=places["rival"])
    for place in places.values():
        await duel(table, place)
    return places


async def every_page(table, who, **options):
    page = await table.do(who, "game log", **options)
    found = numbers(page)
    while "Next" in labels(page):
        await table.tap(who, page, "Next")
        found += numbers(page)
    return found


WHO_MAY_READ_WHAT = [
    # Who asks, where, with whole_game or not, and the places whose results they get.
    ("ann", "tavern", False, "tavern"),
    ("ann", "thread", False, "thread"),
    ("ann", "private", False, "private"),
    ("ann", "tavern", True, OPEN_TO_ALL),
    ("ann", "thread", True, OPEN_TO_ALL),
    ("ann", "road", True, OPEN_TO_ALL),
    ("ann", "private", True, f"{OPEN_TO_ALL} private"),
    ("dan", "tavern", True, f"{OPEN_TO_ALL} vault vault_thread past"),
    ("gm", "vault", True, f"{OPEN_TO_ALL} vault vault_thread past"),
    ("gm", "private", True, f"{OPEN_TO_ALL} vault vault_thread past private"),
    ("gm", "rival", True, "rival"),
    ("gm", "lobby", True, "lobby"),
]


async def test_who_may_read_what(table, places):
    for case in WHO_MAY_READ_WHAT:
        reader, where, whole_game, readable = case
        who, options = getattr(table, reader), {"where": places[where], "whole_game": whole_game}
        paged = await every_page(table, who, **options)
        assert names_of(places, paged) == set(readable.split()), case
        file = await table.do(who, "game log", file=True, **options)
        assert file.ephemeral
        assert numbers_in(table, file) == paged[::-1] == sorted(set(paged)), case
    for file in (False, True):
        assert "Read Message History" in await table.refuse(
            table.ann, "game log", where=places["past"], whole_game=True, file=file
        )


async def test_a_page_turned_later_shows_what_its_reader_may_see_then(table):
    road = table.guild.create_text_channel("road")
    for where in (road, table.channel, *[table.thread()] * 5):
        await duel(table, where)
    page = await table.do(table.ann, "game log", whole_game=True)
    await table.tap(table.ann, page, "Next")
    assert numbers(page) == [2, 1]
    await table.tap(table.ann, page, "Previous")
    await table.env.bot.get_channel(road.id).delete()
    await table.tap(table.ann, page, "Next")
    assert numbers(page) == [2]


async def test_a_whole_game_is_read_in_pieces_past_what_is_hidden(table, monkeypatch):
    monkeypatch.setattr("bot.db.sql._BATCH_SIZE", 2)
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")
    thread, secret = table.thread(), private_thread(table, table.gm, table.ann, table.bob)
    for where in (table.channel, thread, *[secret] * 3, table.channel):
        await table.roll(table.ann, where=where)
        await duel(table, where)

    assert await every_page(table, table.cat, whole_game=True) == [12, 11, 4, 3, 2, 1]
    assert await every_page(table, table.cat, whole_game=True, character="Mara") == [11, 3, 1]
    file = await table.do(table.cat, "game log", whole_game=True, character="Bo", file=True)
    assert numbers_in(table, file) == [2, 4, 12]


async def test_a_next_button_from_pages_of_ten_goes_on_where_it_left_off(table):
    await table.create(table.ann, "Mara")
    await table.roll(table.ann, where=table.thread())
    for _ in range(12):
        await table.roll(table.ann)
    page = await table.do(table.ann, "game log")
    await table.stale(table.ann, page, "game:log:0:1")
    assert numbers(page) == [3, 2]


@pytest.mark.parametrize(
    ("defends", "against", "result"),
    [
        (False, HIT, "Success"),
        (False, MISS, "Failure"),
        (False, CRITICAL, "Critical success"),
        (True, MISS, "Success"),
        (True, CRITICAL, "Critical failure"),
    ],
)
async def test_a_skill_check_is_no_attack_in_the_file(table, defends, against, result):
    await table.create(table.ann, "Mara")
    await throw(table, table.ann, await fight(table, table.ann, defend=defends), against)
    (row,) = await log_rows(table)
    assert (row["character"], row["player"], row["result"]) == ("Mara", table.ann.mention, result)
    assert (row["attack"], row["defence"]) == ("5", str(against))
    assert row["defender"] == row["defender_player"] == row["damage"] == ""


async def test_two_rounds_of_four_against_four_are_one_page(table):
    await arm_party(table)
    await add(table, "Orc", 30, damage=1, count=4)
    card, summaries = await start_fight(table, *party(table), stakes="The ford"), []
    for _ in range(2):
        await table.tap(table.gm, card, "Resolve now")
        summaries.append(summary(table))
        card = await next_round(table)

    page = await table.do(table.ann, "game log")
    shown = text(page).splitlines()[1:]
    assert (len(shown), labels(page)) == (10, [])
    for (heading, *players), summed_up in zip((shown[:5], shown[5:]), summaries[::-1], strict=True):
        assert "A round of 8 results · “The ford”" in heading
        assert heading.endswith(f"[view]({link_to(table, summed_up)})")
        assert [each.split(":")[0] for each in players] == ["• Mara", "• Bo", "• Cy", "• Dee"]
        assert [each.count("(#") for each in players] == [2] * 4
    assert len(await log_rows(table)) == 16


async def test_a_fighters_line_tells_each_hit_miss_and_void(table):
    await arm_party(table)
    await add(table, "Ogre", 30, damage=4)
    pad = await attack(table, table.ann, await start_fight(table, table.ann), HIT)
    await defend(table, table.ann, pad, STRUCK)
    pad = await attack(table, table.ann, await next_round(table), MISS)
    await defend(table, table.ann, pad, FENDED)
    await table.do(table.gm, "game void", number=3)
    assert (await log_lines(table))[1::2] == [
        "• Mara: misses Ogre (#5) · missed by Ogre (#6)",
        "• Mara: hits Ogre, 3 damage (#2) · ~~hit by Ogre, 4 damage~~ "
        f"(voided by {table.gm.mention} (gm)) (#3)",
    ]


async def test_a_round_stays_whole_across_pages_and_other_results(table):
    await rank_party(table)
    for _ in range(3):
        card = await table.call(table.ann, table.bob)
        await roll(table, table.ann, card, WON)
        await table.roll(table.cat, *WON)
        await roll(table, table.bob, card, WON)
    assert await every_page(table, table.ann) == [9, 11, 5, 7, 1, 3]
    assert (await log_lines(table))[1:3] == [
        "• Mara: athleticism: Success, no strain (#10)",
        "• Bo: athleticism: Success, no strain (#12)",
    ]
    assert await every_page(table, table.ann, character="Bo") == [12, 8, 4]
