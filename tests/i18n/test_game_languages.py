"""A game speaks its own language, to everyone and by every road."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.i18n import speaking, tr
from tests.support.games import channel, start
from tests.support.languages import in_pseudo, installed, is_pseudo, pseudo, set_locale
from tests.support.queries import watch_statements
from tests.support.table import DAY, HOUR, answer, controls, id_of, text

ELSEWHERE = "That needs a server. Use it in the channel where you play."
SPANISH = {ELSEWHERE: "Eso requiere un servidor.", "day, days, d": "día, días"}


@pytest.fixture(autouse=True)
def languages(table, tmp_path):
    """Here "de" is the pseudo-language."""
    with installed(tmp_path, {"de": in_pseudo(table.env.bot.tree), "es": SPANISH}):
        yield


async def speak(table, code, where=None):
    return await table.do(table.gm, "game settings", language=code, where=where)


def is_german(message):
    alt_texts = [each.description for each in message.attachments]
    return is_pseudo(f"{text(message)}{message.components}{alt_texts}")


async def test_a_change_of_language_is_told_in_the_new_one(table):
    assert "Language: English" in text(await table.do(table.ann, "game settings"))
    assert f"{pseudo('Language')}: English → Deutsch" in text(await speak(table, "de"))
    assert "Language: Deutsch → English" in text(await speak(table, "en"))
    assert "Manage Server" in await table.refuse(table.ann, "game settings", language="de")


async def test_a_named_game_follows_the_server_until_it_has_its_own_language(table):
    await start(table, table.gm, "Salt")
    await speak(table, "de", channel(table))
    assert is_german(await table.do(table.ann, "game settings"))
    await speak(table, "en")
    assert "English (the server's is Deutsch)" in text(await table.do(table.ann, "game settings"))
    assert is_german(await table.do(table.gm, "game settings", reset=True))


async def test_two_games_in_one_server_speak_differently_at_once(table):
    ann, bob, gm, annex = table.ann, table.bob, table.gm, channel(table)
    await start(table, gm, "Salz", annex)
    await speak(table, "de", annex)
    await table.restart()
    set_locale(table, "es-ES")
    thread = table.thread(annex)
    cards = [await table.challenge(), await table.challenge(where=thread)]
    assert [is_german(pad) for pad in table.dms(ann)] == [False, True]
    await table.wait(DAY + 1)

    for card, pad in zip(cards, table.dms(bob), strict=False):
        await table.tap(ann, card, "2")
        await table.tap(bob, pad, "9")
    assert len(table.messages()) == len(table.messages(thread)) >= 3
    assert not any(map(is_german, table.messages()))
    assert all(map(is_german, table.messages(thread)))
    assert is_pseudo(table.last(thread).attachments[0].description)
    assert not is_pseudo(await table.refuse(ann, "game settings", deadline="soon"))
    assert is_pseudo(await table.refuse(ann, "game settings", deadline="soon", where=thread))


async def test_actions_that_share_a_commit_each_keep_their_language(table):
    async def word(turn):
        return tr("Language")

    async def play_in(code):
        with speaking(code):
            return await table.env.bot.responder.play(word)

    said = await asyncio.gather(*map(play_in, ["de", "en", "de"]))
    assert list(map(is_pseudo, said)) == [True, False, True]


async def test_a_language_changes_in_mid_round_across_a_crash_with_messages_owed(
    table, monkeypatch
):
    monkeypatch.setattr("bot.delivery.sender.BACKOFF", (600,))
    ann, bob, gm = table.ann, table.bob, table.gm
    await table.create(ann, "Mara")
    await table.create(bob, "Tam")
    call, duel = await table.call(ann, bob), await table.challenge()
    await table.tap(ann, call, "Roll")
    await table.tap(ann, duel, "2")
    table.fail_sends(table.channel, 0, status=503)
    await table.tap(bob, duel, "9")
    roll = id_of(call, "Roll")
    await speak(table, "de")
    posted = len(table.messages())

    await table.restart()
    table.mend_discord()
    await table.wait(HOUR)
    (reveal,) = table.messages()[posted:]
    assert reveal.attachments
    assert is_german(reveal)
    await table.stale(bob, call, roll)
    await table.do(gm, "game void", number=3)
    assert all(map(is_german, [call, *table.messages()[posted:]]))
    assert len(table.dice.rolled) == 8
    assert table.query("SELECT count(*) FROM messages WHERE owed") == [(0,)]


async def test_a_send_in_doubt_is_not_repeated_in_the_new_language(table):
    card = await table.challenge()
    await table.tap(table.ann, card, "2")
    await table.tap(table.bob, card, "9")
    reveal = table.last()
    await speak(table, "de")
    posted = table.public_ids()
    await table.env.bot.close()
    with closing(sqlite3.connect(table.database)) as database, database:
        # As if the process had died before it could record the send.
        database.execute(
            "UPDATE messages SET owed = 1, message_id = NULL WHERE message_id = ?", [reveal.id]
        )
        database.execute("DELETE FROM queues")
    await table.restart()
    assert table.public_ids() == posted
    assert is_german(reveal)


async def test_an_announcement_still_owed_is_in_its_own_games_language(table, monkeypatch):
    monkeypatch.setattr("bot.delivery.sender.BACKOFF", (600,))
    thread = table.thread()
    await start(table, table.gm, "Salz")
    table.fail_sends(thread, 0, status=503)
    table.env.inject_error("POST", "/interactions/*", status=404, code=10062, times=1)
    await table.gm.slash(thread, "game settings", strain_alert=3)
    await speak(table, "de")
    await table.restart()
    table.mend_discord()
    await table.wait(HOUR)
    (told,) = table.messages(thread)
    assert pseudo("Strain alert") in text(told)


async def test_a_game_is_ended_in_its_own_language_and_its_place_returns_to_the_servers(table):
    await start(table, table.gm, "Salz")
    await speak(table, "de")
    card = await table.challenge()
    throw, asked = id_of(card, "1"), await table.do(table.gm, "game end")
    await table.stale(table.gm, asked, controls(asked)[0]["custom_id"])
    assert is_german(table.last())
    assert is_pseudo(await table.refused(table.stale(table.ann, card, throw)))
    assert not is_german(await table.do(table.ann, "game settings"))


@pytest.mark.parametrize(("code", "locale"), [("de", "en-US"), ("en", "de")])
async def test_a_tap_in_a_dm_is_refused_in_the_games_language(table, code, locale):
    await speak(table, code)
    set_locale(table, locale)
    card = await table.challenge()
    pad = table.dms(table.ann)[-1]
    throw = id_of(pad, "1")
    await table.stale(table.gm, card, controls(card)[-1]["custom_id"])  # Cancel
    assert is_pseudo(await table.refused(table.stale(table.ann, pad, throw))) == (code == "de")


async def test_what_a_channel_refuses_goes_by_dm_in_the_games_language(table):
    await speak(table, "de")
    card = await table.challenge()
    table.fail_sends(table.channel, 50013)
    await table.tap(table.ann, card, "2")
    await table.tap(table.bob, card, "9")
    assert pseudo("I couldn't post this in {place}, so here it is.")[:20] in text(
        table.dms(table.ann)[-1]
    )


async def test_files_stay_english_but_for_their_separator(table):
    ann, gm = table.ann, table.gm
    await table.create(ann, "Mara", expertise="Climbing", item="Rope")
    await table.roll(ann)
    await table.tap(ann, await table.challenge(ann, table.bot), "2")

    async def files():
        asked = await table.do(gm, "character export"), await table.do(gm, "game log", file=True)
        return list(map(table.file, asked))

    in_english = await files()
    await speak(table, "de")
    assert await files() == [each.replace(b",", b";") for each in in_english]


async def test_outside_any_game_the_language_is_the_askers(table):
    await speak(table, "es")
    set_locale(table, "de")
    assert is_german(answer(await table.ann.user.slash("help")))
    assert is_pseudo(await table.refuse(table.ann, "quick digits", rating=3, stakes="x" * 501))
    assert not is_german(await table.do(table.ann, "help"))
    for locale, said in (("es-419", SPANISH[ELSEWHERE]), ("ja", ELSEWHERE), ("xx", ELSEWHERE)):
        set_locale(table, locale)
        assert text(answer(await table.ann.user.slash("game settings"))) == said


async def test_a_span_is_read_in_the_games_language(table):
    set_locale(table, "es-ES")
    assert "can't read" in await table.refuse(table.gm, "game settings", deadline="2 días")
    await speak(table, "es")
    set_locale(table, "en-US")
    assert "off → 2 days" in text(await table.do(table.gm, "game settings", deadline="2 días"))


async def test_a_server_in_english_never_asks_the_database_for_its_language(table, monkeypatch):
    other = table.env.create_guild("Other", owner=table.gm.user)
    await other.add_member(table.gm.user).slash(
        other.create_text_channel("inn"), "game settings", language="de"
    )
    await table.restart()
    statements = watch_statements(monkeypatch)
    card = await table.challenge()
    await table.tap(table.ann, table.dms(table.ann)[-1], "2")
    await table.tap(table.bob, card, "9")
    assert not [sql for sql in statements if "max(game_id)" in sql]
    await speak(table, "de")
    assert [sql for sql in statements if "max(game_id)" in sql]
