import sqlite3
from contextlib import closing

import pytest

from tests.support.forgetting import forget, held_about, on_disk
from tests.support.rounds import free_call
from tests.support.table import DAY, answer, labels, number_of, text


@pytest.fixture
async def party(table):
    await table.create(table.ann, "Secretname", item="Secretrope")
    await table.create(table.bob, "Bo")
    return table


async def test_forget_leaves_no_trace_and_no_game_hanging(table):
    keeper = table.join("keeper", manage_guild=True)
    for who, name in ((keeper, "Secretname"), (table.ann, "Mara"), (table.bob, "Bo")):
        await table.create(who, name, item="Rope")
    await table.do(keeper, "wid assist", player=table.ann)
    await table.roll(table.ann, 1, 1, 1, 1, 1)
    await table.do(table.bob, "wid assist", player=keeper)
    await table.roll(keeper, 1, 1, 1, 1, 1, reason="Secretreason")
    await table.roll(keeper, 5, 5, 5, 5, character="Bo", reason="Secretreason")
    await table.do(keeper, "wid amend", number=1, harmless=True)
    await table.do(keeper, "wid strain", add=1, character="Bo", reason="Secretreason")
    await table.tap(keeper, await table.challenge(by=keeper, stakes="Secretreason"), "Resolve now")
    await table.do(keeper, "game void", number=4)
    await table.tap(
        keeper, await table.call(table.ann, by=keeper, reason="Secretreason"), "Resolve now"
    )
    duel, own_call = (
        await table.challenge(keeper, table.bob),
        await table.call(table.bob, by=keeper),
    )
    party_call = await table.call(keeper, table.ann)
    offer = await table.do(keeper, "wid assist", player=table.bob)
    table.dice.next(5, 5, 5, 5)
    await table.tap(table.ann, party_call, "Roll")
    await keeper.slash(table.channel, "wid call", attribute="composure")
    strain = await table.strain("Bo")

    question = answer(await keeper.user.slash("game forget"))
    assert held_about(table, keeper)
    await table.tap(keeper, question, "Forget me")

    assert held_about(table, keeper) == []
    assert not [line for line in table.dump() if "Secret" in line or "keeper" in line]
    assert "Lapsed" in offer.content
    assert "Cancelled" in duel.content
    assert "Roll" in labels(own_call)
    assert "Finished" in party_call.content
    assert await table.strain("Bo") == strain
    assert "a former player" in text(await table.do(table.ann, "game log"))
    await table.do(table.gm, "game void", number=1)


async def test_a_test_that_someone_assisted_stays_theirs_to_see_and_to_void(table, party):
    await table.do(table.bob, "wid assist", player=table.ann)
    await table.roll(table.ann, 1, 1, 1, 1, 1, reason="Secretreason")
    await table.roll(table.ann, 1, 1, 1, 1)
    await forget(table, table.ann)
    log = text(await table.do(table.bob, "game log", character="Bo"))
    assert "#1 a former player, athleticism" in log
    assert "#2" not in text(await table.do(table.bob, "game log"))
    await table.do(table.gm, "game void", number=1)
    assert await table.strain("Bo") == 0
    assert (held_about(table, table.ann), b"Secret" in on_disk(table)) == ([], False)


async def test_a_character_that_was_handed_over_keeps_its_results(table):
    await table.create(table.ann, "Mara")
    await table.roll(table.ann, 1, 1, 1, 1, reason="Secretreason")
    await table.tap(table.gm, await table.challenge(table.ann, table.cat), "Resolve now")
    await table.do(table.ann, "character edit", player=table.bob)
    await forget(table, table.ann)
    log = text(await table.do(table.bob, "game log", character="Mara"))
    assert ("#1 Mara" in log, "#2 Mara" in log) == (True, True)
    await table.do(table.gm, "game void", number=1)
    assert await table.strain("Mara") == 0
    assert (held_about(table, table.ann), b"Secret" in on_disk(table)) == ([], False)


async def test_a_challenge_goes_on_without_its_caller(table):
    card = await table.challenge(by=table.cat)
    await table.tap(table.ann, card, "3")
    await forget(table, table.cat)
    await table.tap(table.bob, card, "9")
    assert "threw 3" in text(table.last())
    assert held_about(table, table.cat) == []


async def test_a_challenge_goes_on_if_the_forgotten_player_has_thrown(table):
    card = await table.challenge()
    await table.tap(table.ann, card, "3")
    await forget(table, table.ann)
    await table.tap(table.bob, card, "9")
    assert "former player threw 3" in text(table.last())
    assert held_about(table, table.ann) == []


async def test_a_calls_tally_counts_everyone_who_was_forgotten(table, party):
    await table.create(table.cat, "Cy")
    card = await table.call(table.ann, table.cat, table.bob)
    for who, face in ((table.ann, 5), (table.cat, 1)):
        table.dice.next(*[face] * 4)
        await table.tap(who, card, "Roll")
        await forget(table, who)
    table.dice.next(5, 5, 5, 5)
    await table.tap(table.bob, card, "Roll")
    assert "2 of 3 succeeded" in text(table.last())
    assert all(f"(#{number})" in text(card) for number in (2, 3, 4))
    await table.do(table.gm, "game void", number=2)
    assert labels(card) == ["Details"]


async def test_stakes_go_with_whoever_wrote_them_however_often_they_were_copied(table):
    async def again(reveal):
        await table.tap(table.gm, await table.tap(table.gm, reveal, "Again"), "Resolve now")
        return table.last()

    card = await table.challenge(by=table.cat, stakes="Secretstakes")
    await table.tap(table.gm, card, "Resolve now")
    first = table.last()
    await again(await again(first))
    assert "gone on as #2" in await table.refused(table.gm.click(first, label="Again"))
    own = await table.challenge(stakes="Secretstakes")
    await forget(table, table.cat)
    assert table.query("SELECT number FROM rounds WHERE note <> ''") == [(number_of(own),)]
    assert held_about(table, table.cat) == []


async def test_a_deleted_character_is_forgotten_too(table, party):
    await table.roll(table.ann, 1, 1, 1, 1)
    question = await table.do(table.ann, "character delete", character="Secretname")
    await table.tap(table.ann, question, "Delete")
    await forget(table, table.ann)
    assert table.query("SELECT * FROM ledger") == []
    assert (held_about(table, table.ann), b"Secret" in on_disk(table)) == ([], False)


async def test_the_write_ahead_log_is_emptied_once_a_backup_lets_go_of_it(table, party):
    with closing(sqlite3.connect(table.database)) as backup:
        backup.executescript("BEGIN; SELECT * FROM characters")
        assert "Done" in (await forget(table, table.ann)).content
    await table.do(table.bob, "character show")
    assert b"Secret" not in on_disk(table)


def fail_to_delete(table, name):
    table.query(
        f"CREATE TRIGGER fault BEFORE DELETE ON {name} BEGIN SELECT RAISE(ABORT, 'fault'); END"
    )


@pytest.mark.logs_errors
async def test_a_long_history_is_forgotten_in_pieces_across_a_restart(table, party, monkeypatch):
    monkeypatch.setattr("bot.core.batch_jobs.PIECE_SIZE", 2)
    for _ in range(7):
        await table.roll(table.ann)
    fail_to_delete(table, "ledger")
    assert "few minutes" in (await forget(table, table.ann)).content
    assert table.query("SELECT * FROM tests") == []
    table.query("DROP TRIGGER fault")
    await table.restart(down_for=DAY)
    assert table.query("SELECT * FROM ledger") == []
    assert (held_about(table, table.ann), b"Secret" in on_disk(table)) == ([], False)


@pytest.mark.logs_errors
async def test_a_server_is_purged_in_pieces_across_a_restart(table, party, monkeypatch, caplog):
    caplog.set_level("INFO", "bot")
    monkeypatch.setattr("bot.core.batch_jobs.PIECE_SIZE", 2)
    for _ in range(5):
        await table.roll(table.ann)
        await table.challenge()
    fail_to_delete(table, "ledger")
    table.env.backend.remove_guild(table.guild.id)
    await table.env.settle()
    await table.wait(30 * DAY + 1)
    assert caplog.text.count(f"Deleting the data of server {table.guild.id}") == 1
    assert table.query("SELECT * FROM tests") == []
    table.query("DROP TRIGGER fault")
    await table.restart(down_for=DAY)
    assert table.query("SELECT * FROM ledger") == []
    assert held_about(table, table.guild) + held_about(table, table.ann) == []
    assert b"Secret" not in on_disk(table)


async def test_a_sheet_in_someone_elses_import_preview_is_forgotten(table, party):
    file = "party.csv", b"name,athleticism,composure,reasoning\nSecretname,1,2,3\n"
    assert "Import" in labels(await table.do(table.gm, "character import", file=file))
    await forget(table, table.ann)
    assert (held_about(table, table.ann), b"Secret" in on_disk(table)) == ([], False)


@pytest.mark.parametrize("leaver", ["ann", "bob"])
async def test_an_offer_that_lapses_does_not_name_who_was_forgotten(table, party, leaver):
    await table.create(table.cat, "Cy")
    await free_call(table, table.ann, table.bob, table.cat)
    await table.do(table.bob, "wid assist", player=table.ann)
    earlier, gone = table.public_ids(), getattr(table, leaver)
    await forget(table, gone)
    new = [text(each) for each in table.messages() if each.id not in earlier]
    assert not [each for each in new if gone.mention in each]
    assert held_about(table, gone) == []
    if gone is table.ann:
        assert "offer to assist a former player has lapsed" in new[0]


async def test_a_forgotten_players_character_is_a_former_player_in_the_games_language(table, party):
    card = await table.call(table.ann, table.bob)
    table.dice.next(1, 1, 1, 1)
    await table.tap(table.ann, card, "Roll")
    await forget(table, table.ann)
    await table.do(table.gm, "game settings", language="de")
    log = await table.do(table.gm, "game log")
    await table.do(table.gm, "game void", number=2)
    for each in (log, card, table.last()):
        assert "Ex-Mitglied" in text(each)
        assert "Someone" not in text(each)
