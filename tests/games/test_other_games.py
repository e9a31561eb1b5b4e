"""No GM, thread owner or player can change a game that is not theirs, or read an unseen place."""

from types import SimpleNamespace

import pytest

from tests.support.games import FUMBLES, change, channel, own_game, post, start
from tests.support.table import answer, id_of, number_of, text


@pytest.fixture
async def salt(table):
    """Cat's game over a forum, with one of everything. She has no Discord permission."""
    ann, bob, cat = table.ann, table.bob, table.cat
    forum = table.guild.create_forum_channel("salt")
    here, annex = post(table, forum, cat), channel(table)
    await start(table, table.gm, "Salt", place=forum)
    await change(table, table.gm, "game edit", here, add_gm=cat, add_place=annex)
    await table.create(ann, "Mara", item="Rope", where=here)
    await table.create(bob, "Bo", where=here)
    await table.arm(ann, "Mara", points=9, where=here)
    await table.do(ann, "wid wound add", text="Cut", where=here)
    await table.do(cat, "counter add", name="Ogre", total=20, where=here)
    table.dice.next(1, 1, 1, 4)
    await table.tap(cat, await table.call(ann, by=cat, where=here), "Resolve now")
    result, summary = table.messages(here)[-2:]
    await table.tap(cat, await table.challenge(by=cat, where=here), "Resolve now")
    reveal = table.last(here)
    return SimpleNamespace(
        forum=forum,
        here=here,
        annex=annex,
        result=result,
        summary=summary,
        reveal=reveal,
        call=await table.call(ann, bob, by=cat, where=here),
        duel=await table.challenge(by=cat, where=here),
        offer=await table.do(bob, "wid assist", player=ann, where=here),
        pause=await table.do(cat, "game pause", where=here),
        question=await table.do(cat, "game end", where=here),
    )


def buttons(salt):
    return [
        (salt.offer, "Withdraw"),
        (salt.summary, "Settle"),
        (salt.summary, "Again"),
        (salt.reveal, "Swap sides"),
        (salt.duel, "Resolve now"),
        (salt.pause, "Resume"),
    ]


def from_anywhere(table, salt):
    """Commands that name what they change, so that they can be typed in any place."""
    mara, number = {"character": "Mara"}, number_of(salt.result)
    sheet = "mara.csv", b"name,athleticism,composure,reasoning\nMara,1,2,3\n"
    return [
        ("game excuse", {"player": table.bob, "number": number_of(salt.call)}),
        ("wid amend", {"number": number, "harmless": True}),
        ("game void", {"number": number}),
        ("game void", {"number": number_of(salt.reveal)}),
        ("wid strain", mara | {"add": 1}),
        ("wid test", mara | {"attribute": "composure"}),
        ("wid wound add", mara | {"text": "Burn"}),
        ("wid wound remove", {"wound": "Mara: Cut"}),
        ("digits points", mara | {"remove": 1}),
        ("character edit", mara | {"damage": 2}),
        ("character edit", mara | {"item": "Axe"}),
        ("character import", {"file": sheet}),
        ("character delete", mara),
        ("counter change", {"name": "Ogre", "remove": 1}),
        ("counter remove", {"name": "Ogre"}),
        ("game start", {"name": "Salt", "place": channel(table)}),
        ("game start", {"name": "Mine", "place": post(table, salt.forum, table.dan)}),
        ("game edit", {"remove_place": salt.annex}),
        ("game excuse", {"player": table.ann}),
        ("game edit", {"remove_player": table.ann}),
        ("character edit", mara | {"player": table.dan}),
    ]


def from_inside(table):
    return [
        ("game edit", {"name": "Pepper"}),
        ("game edit", {"add_gm": table.dan}),
        ("game edit", {"remove_gm": table.gm}),
        ("game settings", {"deadline": "1h"}),
        ("game settings", {"reset": True}),
        ("game pause", {}),
        ("game pause", {"duration": "off"}),
        ("game end", {}),
        ("counter add", {"name": "Imp", "total": 3}),
        ("character create", {"name": "Gift", "player": table.ann}),
    ]


async def gm_of_another_game(table, salt):
    return table.dan, await own_game(table, table.dan, "Dan's")


async def gm_of_a_game_in_one_of_its_posts(table, salt):
    theirs = post(table, salt.forum, table.dan)
    await start(table, table.gm, "Dan's", theirs)
    await change(table, table.gm, "game edit", theirs, add_gm=table.dan)
    return table.dan, theirs


async def gm_of_the_servers_own_game(table, salt):
    await change(table, table.gm, "game edit", add_gm=table.dan)
    return table.dan, table.channel


async def moderator_of_a_channel_where_its_sheet_has_rolled(table, salt):
    theirs = channel(table, moderator=table.dan)
    await table.do(table.ann, "character use", character="Mara", where=theirs)
    await table.tap(table.gm, await table.call(table.ann, where=theirs), "Resolve now")
    await table.roll(table.gm, character="Mara", where=theirs)
    return table.dan, theirs


async def owner_of_one_of_its_posts(table, salt):
    return table.dan, post(table, salt.forum, table.dan)


async def one_of_its_players(table, salt):
    await table.create(table.dan, "Dov", where=salt.here)
    return table.dan, salt.annex


async def former_gm(table, salt):
    for option in ("add_gm", "remove_gm"):
        await change(table, table.cat, "game edit", salt.here, **{option: table.dan})
    return table.dan, salt.annex


@pytest.mark.parametrize(
    "outsider",
    [
        gm_of_another_game,
        gm_of_a_game_in_one_of_its_posts,
        gm_of_the_servers_own_game,
        moderator_of_a_channel_where_its_sheet_has_rolled,
        owner_of_one_of_its_posts,
        one_of_its_players,
        former_gm,
    ],
)
async def test_only_a_games_own_gms_change_it(table, salt, outsider):
    who, theirs = await outsider(table, salt)

    for message, label in [*buttons(salt), (salt.call, "Cancel")]:
        await table.refused(who.click(message, label=label))
    await table.refused(table.stale(who, salt.call, id_of(salt.question, "End game")))
    for command, options in from_inside(table):
        await table.refuse(who, command, where=salt.here, **options)
    for command, options in from_anywhere(table, salt):
        await table.refuse(who, command, where=salt.here, **options)
        # In the server's own game, its GM may take any player out of that game's party.
        if not (outsider is gm_of_the_servers_own_game and "remove_player" in options):
            await table.refuse(who, command, where=theirs, **options)


async def test_its_own_gm_may_do_each_of_those_things(table, salt):
    cat, here = table.cat, salt.here
    for message, label in buttons(salt):
        assert not (await table.tap(cat, message, label)).ephemeral, label

    for command, options in [*from_anywhere(table, salt), *from_inside(table)]:
        if options.get("name") == "Salt":  # she may add only a place where she has rights
            options["place"] = post(table, table.channel, cat)
        said = await table.do(cat, command, where=here, **options)
        asks_first = bool(said.components)
        assert asks_first or not said.ephemeral, (command, said.content)


async def test_a_sheet_in_two_games_is_neither_gms_to_delete_or_hand_over(table, salt):
    dans = await own_game(table, table.dan, "Dan's")
    await table.do(table.ann, "character use", character="Mara", where=dans)
    sheet = f"name,player,athleticism,composure,reasoning\nMara,<@{table.bob.id}>,3,2,1\n"

    for gm, where in ((table.cat, salt.here), (table.dan, dans)):
        await change(table, gm, "wid strain", where, add=1, character="Mara")
        await table.refuse(gm, "character delete", character="Mara", where=where)
        await table.refuse(gm, "character edit", character="Mara", player=gm, where=where)
        await table.refuse(gm, "character import", file=("a.csv", sheet.encode()), where=where)
    await change(table, table.gm, "character edit", character="Mara", player=table.bob)


@pytest.mark.parametrize("reader", ["cat", "dan"], ids=["its GM", "a player"])
@pytest.mark.parametrize("place", ["hidden channel", "its thread", "private thread"])
async def test_nobody_reads_what_was_played_where_they_cannot_see(table, reader, place):
    who, ann = getattr(table, reader), table.ann
    hidden = channel(table, hidden_from=who)
    secret = {
        "hidden channel": hidden,
        "its thread": table.thread(hidden),
        "private thread": table.thread(private=True),
    }[place]
    if place == "private thread":
        table.env.backend.add_thread_member(secret.id, ann.id)
    await start(table, table.gm, "Salt")
    await change(table, table.gm, "game edit", add_gm=table.cat, add_place=hidden)
    await table.create(ann, "Mara")
    await table.roll(ann, *FUMBLES, reason="Secret", where=secret)
    await table.do(ann, "wid strain", add=1, reason="Secret", where=secret)
    await table.call(ann, reason="Secret", where=secret)
    await table.roll(ann, attribute="reasoning", reason="Open")

    answers = [
        await who.slash(table.channel, command, **options)
        for command, options in (
            ("game status", {}),
            ("game status", {"public": True}),
            ("game log", {"whole_game": True}),
            ("game log", {"whole_game": True, "character": "Mara"}),
            ("game log", {"whole_game": True, "file": True}),
            ("character show", {"character": "Mara"}),
            ("waiting", {}),
        )
    ]
    if who is table.cat:
        answers.append(await who.click(await table.do(who, "game end"), label="End game"))

    sent = [each for result in answers for each in (answer(result), *result.followups)]
    files = [table.file(each).decode() for each in sent if each.attachments]
    read = "\n".join([*map(text, sent), *files])
    assert ("Open" in read, "Secret" in read, str(secret.id) in read) == (True, False, False)
