from tests.table import answer, text


def held_about(table, person):
    return [line for line in table.dump() if str(person.id) in line]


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
    assert "Cancelled" in own_call.content
    assert "Finished" in party_call.content
    assert await table.strain("Bo") == strain
    assert "a former player" in text(await table.do(table.ann, "game log"))
    await table.do(table.gm, "game void", number=1)
