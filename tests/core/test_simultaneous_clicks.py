"""Twenty simultaneous clicks on one button change state once."""

from tests.support.table import id_of, text


async def mash(table, who, message, label):
    return await table.at_once(message, *[(who, id_of(message, label))] * 20)


async def test_random_throws_once(table):
    card = await table.challenge()
    answers = await mash(table, table.ann, card, "Random")
    (face,) = table.dice.rolled
    assert all(f"You threw {face} " in text(each.response) for each in answers)


async def test_both_players_at_once_get_one_reveal(table):
    card = await table.challenge()
    await table.at_once(card, *[(table.ann, id_of(card, "2")), (table.bob, id_of(card, "9"))] * 10)
    assert len(table.saying("Attacker wins")) == 1
    assert "attack 2, defence 9" in card.content


async def test_again_starts_one_challenge(table):
    card = await table.challenge()
    await mash(table, table.gm, card, "Resolve now")
    assert len(table.dice.rolled) == 2
    await mash(table, table.gm, table.last(), "Again")
    assert table.query("SELECT number FROM rounds ORDER BY number") == [(1,), (2,)]


async def test_roll_rolls_once_and_the_helper_takes_strain_once(table):
    await table.create(table.ann, "Mara")
    await table.create(table.bob, "Bo")
    card = await table.call(table.ann)
    await mash(table, table.bob, card, "Assist")
    table.dice.next(1, 1, 1, 1, 5)
    await mash(table, table.ann, card, "Roll")
    assert len(table.dice.rolled) == 5
    assert (await table.strain("Mara"), await table.strain("Bo")) == (4, 1)
    assert len(table.saying("all are in")) == len(table.saying("🤝")) == 1


async def test_gear_is_used_once(table):
    await table.create(table.ann, "Mara", item="Rope")
    result = await table.roll(table.ann, 3, 4, 4, 5)
    await mash(table, table.ann, result, "Rope: 3→4, no strain")
    assert len(table.saying("changed the gear")) == 1
    assert await table.strain("Mara") == 0


async def test_cancel_cancels_once(table):
    await mash(table, table.gm, await table.challenge(), "Cancel")
    assert len(table.saying("cancelled this challenge")) == 1
