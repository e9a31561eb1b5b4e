import csv
import io
import zipfile

import discord
import pytest

from tests.support.fights import cancel
from tests.support.table import HOUR, id_of, labels, text


@pytest.fixture
async def table(table):
    await table.create(table.ann, "Mara", item="Rope")
    await table.create(table.bob, "Bo")
    return table


@pytest.mark.parametrize("rest", [{"set": 0}, {"remove": 3}])
async def test_strain_becomes_what_it_would_have_been(table, rest):
    first = await table.roll(table.ann, 2, 2, 3, 5)
    await table.do(table.ann, "wid strain", **rest)
    await table.roll(table.ann, 2, 2, 4, 5)
    await table.do(table.gm, "game void", number=1)
    assert await table.strain("Mara") == 2
    assert f"Voided by {table.gm.mention}" in first.content


async def test_corrections_build_on_each_other(table):
    await table.roll(table.ann, 1, 1, 1, 1, harmless=True)
    await table.do(table.ann, "wid strain", remove=1)
    await table.roll(table.ann, 1, 1, 4, 4)
    await table.do(table.gm, "wid amend", number=1, harmless=False)
    assert await table.strain("Mara") == 5
    await table.do(table.gm, "game void", number=2)
    assert await table.strain("Mara") == 3


async def test_an_amendment_scores_the_same_dice_and_leaves_a_trace(table):
    result = await table.roll(table.ann, 1, 2, 3, 4)
    rope = id_of(result, labels(result)[0])
    trace = await table.do(table.gm, "wid amend", number=1, attribute="reasoning", item_count=1)
    assert f"{table.gm.mention} amended Mara's test: Failure, 3 strain → Success, 1 strain" in text(
        trace
    )
    assert "athleticism (rank 3) → reasoning (rank 1)" in trace.content
    assert table.pinged(trace) == {"ann"}
    assert "1 fumble · 2 miss · 3 miss · 4→5 hit" in text(result)
    assert (len(table.dice.rolled), labels(result), await table.strain("Mara")) == (4, [], 1)
    assert "GM has corrected" in await table.refused(table.stale(table.ann, result, rope))


async def test_a_gm_can_grant_gear_that_the_sheet_lacks(table):
    result = await table.roll(table.bob, 1, 1, 3, 3)
    await table.do(table.gm, "wid amend", number=1, expertise=True, item_count=2)
    assert "Success, 2 strain" in text(result)


async def test_a_void_repays_the_helper_and_reopens_the_call_with_a_new_deadline(table):
    card = await table.call(table.ann, deadline="2h")
    await table.tap(table.bob, card, "Assist")
    table.dice.next(1, 1, 1, 1, 1)
    await table.tap(table.ann, card, "Roll")
    await table.wait(5 * HOUR)
    trace = await table.do(table.gm, "game void", number=2)
    assert table.pinged(trace) == {"ann", "bob"}
    assert (await table.strain("Mara"), await table.strain("Bo")) == (0, 0)
    assert "Roll" in labels(card)
    await table.wait(2 * HOUR)
    assert (labels(card), len(table.dice.rolled)) == (["Details"], 9)


async def test_a_void_does_not_revive_a_cancelled_call(table):
    card = await table.call(table.ann, table.bob)
    await table.tap(table.ann, card, "Roll")
    await cancel(table, card)
    await table.do(table.gm, "game void", number=2)
    assert labels(card) == []


async def test_a_challenge_can_be_voided_from_another_channel(table):
    card = await table.challenge()
    await table.tap(table.gm, card, "Resolve now")
    reveal, backstage = table.last(), table.guild.create_text_channel("backstage")
    assert (await table.do(table.gm, "game void", number=1, where=backstage)).ephemeral
    assert ("~~" in reveal.content, labels(reveal)) == (True, [])
    assert "voided this challenge" in table.last().content


async def test_what_cannot_be_corrected_is_refused(table):
    await table.roll(table.ann, 5, 5, 5, 5)
    await table.challenge()
    other = table.env.create_guild("Other", owner=table.gm.user)
    gm_there, inn = other.add_member(table.gm.user), other.create_text_channel("inn")
    await table.env.settle()
    assert "no #1" in await table.refuse(gm_there, "game void", number=1, where=inn)
    assert "no #9" in await table.refuse(table.gm, "wid amend", number=9, harmless=True)
    assert "Only a GM" in await table.refuse(table.ann, "wid amend", number=1, harmless=True)
    assert "change nothing" in await table.refuse(table.gm, "wid amend", number=1, hits_needed=1)
    assert "only a test" in await table.refuse(table.gm, "wid amend", number=2, harmless=True)
    assert "Cancel" in await table.refuse(table.gm, "game void", number=2)
    await table.do(table.gm, "game void", number=1)
    assert "already void" in await table.refuse(table.gm, "game void", number=1)
    assert "already void" in await table.refuse(table.gm, "wid amend", number=1, harmless=True)


async def test_the_log_pages_this_channels_results_only(table):
    await table.roll(table.bob, 1, 1, 1, 1, where=table.thread())
    for _ in range(6):
        await table.roll(table.ann, 5, 5, 5, 5)
    await table.tap(table.gm, await table.challenge(), "Resolve now")
    log = await table.do(table.cat, "game log")
    assert [line.split()[0] for line in text(log).splitlines()[1:]] == [
        f"#{n}" for n in range(8, 3, -1)
    ]
    await table.tap(table.cat, log, "Next")
    assert [line.split()[0] for line in text(log).splitlines()[1:]] == ["#3", "#2"]
    bos = await table.do(table.cat, "game log", character="Bo")
    assert [line.split()[0] for line in text(bos).splitlines()[1:]] == ["#8"]


async def test_the_log_needs_the_right_to_read_the_past(table):
    blind = {table.cat: discord.PermissionOverwrite(read_message_history=False)}
    channel = table.guild.create_text_channel("fresh", overwrites=blind)
    assert "Read Message History" in await table.refuse(table.cat, "game log", where=channel)


async def test_the_logs_file_has_every_result_and_no_formula(table, monkeypatch):
    monkeypatch.setattr("bot.db.sql._BATCH_SIZE", 2)
    for _ in range(4):
        await table.roll(table.ann, 2, 2, 3, 5, reason="=1+1")
    await table.tap(table.ann, await table.challenge(), "7")
    await table.do(table.gm, "game void", number=2)
    data = table.file(await table.do(table.cat, "game log", file=True))
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert [row["status"] for row in rows] == ["stands", "void", "stands", "stands"]
    assert (rows[0]["dice"], rows[0]["strain"], rows[0]["note"]) == ("2 2 3 5", "3", "'=1+1")


async def test_a_characters_results_are_found_far_back_in_the_log(table, monkeypatch):
    monkeypatch.setattr("bot.db.sql._BATCH_SIZE", 2)
    for who in (table.bob, *[table.ann] * 4, table.bob, table.ann, table.ann):
        await table.roll(who)
    assert await logged(table, "Bo") == ["#6", "#1"]
    data = table.file(await table.do(table.cat, "game log", character="Bo", file=True))
    assert [line.split(b",")[0] for line in data.splitlines()[1:]] == [b"1", b"6"]


async def test_a_log_too_large_to_attach_is_zipped_or_else_refused(table, monkeypatch):
    monkeypatch.setattr("bot.db.sql._BATCH_SIZE", 2)
    for _ in range(9):
        await table.roll(table.ann, reason="to cross the bridge " * 8)
    plain = table.file(await table.do(table.cat, "game log", file=True))
    monkeypatch.setattr("bot.results.log_file.MAX_BYTES", len(plain) // 2)
    zipped = table.file(await table.do(table.cat, "game log", file=True))
    assert zipfile.ZipFile(io.BytesIO(zipped)).read("log.csv") == plain
    monkeypatch.setattr("bot.results.log_file.MAX_BYTES", len(zipped) - 1)
    assert "over the limit" in await table.refuse(table.cat, "game log", file=True)


async def test_whoever_plays_a_character_now_hears_of_its_correction(table):
    await table.roll(table.ann, 1, 1, 1, 1)
    await table.do(table.ann, "character edit", player=table.cat)
    assert table.pinged(await table.do(table.gm, "game void", number=1)) == {"ann", "cat"}


async def delete(table, who, name):
    """Returns the file that is handed back."""
    question = await table.do(who, "character delete", character=name)
    return "sheet.csv", table.file(await table.tap(who, question, "Delete"))


async def bring_back(table, who, file):
    await table.tap(who, await table.do(who, "character import", file=file), "Import")


async def logged(table, name):
    lines = text(await table.do(table.gm, "game log", character=name)).splitlines()
    return [line.split()[0] for line in lines[1:]]


async def test_a_sheet_that_is_imported_again_takes_back_its_results_and_its_rests(table):
    await table.roll(table.ann, 1, 1, 1, 1)
    await table.do(table.ann, "wid strain", set=0)
    await table.do(table.ann, "wid assist", player=table.bob)
    await table.roll(table.bob, 5, 5, 5, 5, 5)
    await table.tap(table.gm, await table.challenge(), "Resolve now")
    await table.do(table.ann, "character edit", name="Marah")
    result = await table.roll(table.ann, 2, 2, 3, 5)
    await bring_back(table, table.ann, await delete(table, table.ann, "Marah"))
    assert await logged(table, "Marah") == ["#4", "#3", "#2", "#1"]
    await table.tap(table.ann, result, labels(result)[0])
    assert await table.strain("Marah") == 3
    for number, strain in ((1, 3), (2, 2), (4, 0)):
        await table.do(table.gm, "game void", number=number)
        assert await table.strain("Marah") == strain


async def test_a_sheet_made_anew_takes_back_its_results_but_starts_without_strain(table):
    await table.roll(table.ann, 1, 1, 1, 1)
    await delete(table, table.ann, "Mara")
    await table.create(table.ann, "MARA")
    assert (await logged(table, "Mara"), await table.strain("Mara")) == (["#1"], 0)
    assert "strain stays 0" in text(await table.do(table.gm, "game void", number=1))


async def test_another_players_sheet_of_that_name_takes_nothing(table):
    await table.roll(table.ann, 1, 1, 1, 1)
    await delete(table, table.ann, "Mara")
    await table.create(table.cat, "Mara")
    assert await logged(table, "Mara") == []
    amended = await table.do(table.gm, "wid amend", number=1, harmless=True)
    assert "No strain moved for Mara" in text(amended)


async def test_a_void_names_the_helper_whose_sheet_it_could_not_change(table):
    await table.do(table.bob, "wid assist", player=table.ann)
    await table.roll(table.ann, 1, 1, 1, 1, 1)
    await delete(table, table.bob, "Bo")
    said = text(await table.do(table.gm, "game void", number=1))
    assert ("Mara: strain 5 → 0" in said, "No strain moved for Bo" in said) == (True, True)


async def test_a_long_ledger_is_replayed_in_pieces(table, monkeypatch):
    monkeypatch.setattr("bot.ledger._PIECE_SIZE", 2)
    await table.roll(table.ann, 1, 1, 1, 1)
    await table.do(table.ann, "wid strain", remove=3)
    for _ in range(4):
        await table.roll(table.ann, 2, 2, 4, 5)
    await table.do(table.gm, "game void", number=3)
    await table.do(table.gm, "game void", number=1)
    assert await table.strain("Mara") == 6
    assert len(table.saying("voided")) == 2
