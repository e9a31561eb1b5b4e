import pytest

from tests.support.table import DAY, HOUR, id_of, labels, text

PAD = [*map(str, range(1, 11)), "Random"]


async def test_a_throw_survives_a_restart_and_a_week(table):
    card = await table.challenge(rating=4)
    (anns,), (bobs,) = table.dms(table.ann), table.dms(table.bob)
    assert labels(anns) == labels(bobs) == PAD
    assert anns.content.endswith(f"/{table.channel.id}/{card.id})")

    assert "You threw 2" in text(await table.tap(table.ann, anns, "2"))
    await table.restart()
    await table.wait(7 * DAY)
    await table.tap(table.bob, bobs, "9")

    (reveal,) = table.saying("Attacker wins")
    assert f"{table.ann.mention} threw 2 and {table.bob.mention} threw 9" in text(reveal)
    assert "Distance 4" in reveal.content
    assert table.replies_to(reveal) == card.id
    assert table.pinged(reveal) == {"ann", "gm"}
    assert "attack 2, defence 9" in card.content
    assert "Attacker wins" in anns.content
    assert "Attacker wins" in bobs.content
    assert labels(card) == labels(anns) == labels(bobs) == []


async def test_what_others_see_is_the_same_whatever_was_thrown(table):
    seen = []
    for throw in ("2", "7"):
        card = await table.challenge()
        await table.tap(table.ann, card, throw)
        await table.wait(25 * HOUR)
        visible = [card, table.last(), table.dms(table.bob)[-1]]
        visible += [await table.do(table.bob, "game log", file=True)]
        styles = [each["style"] for row in card.components for each in row["components"]]
        words = "".join(text(each).split("https://")[0][7:] for each in visible)
        seen.append((words, styles))
    assert seen[0] == seen[1]


@pytest.mark.parametrize(
    ("rating", "attack", "defence", "said", "unsaid"),
    [
        (2, "3", "4", "Attacker wins, 6 damage", "Critical"),
        (2, "3", "3", "Attacker wins: Critical success, 12 damage", "Defender"),
        (2, "4", "9", "Defender wins", "damage"),
    ],
)
async def test_the_reveal_tells_the_winner_and_the_damage(
    table, rating, attack, defence, said, unsaid
):
    card = await table.challenge(rating=rating, damage=6, stakes="The bridge")
    await table.tap(table.bob, card, defence)
    await table.tap(table.ann, card, attack)
    assert said in text(table.last())
    assert unsaid not in text(table.last())
    assert "The bridge" in text(table.last())


async def test_the_card_gives_the_terms_and_who_has_thrown(table):
    await table.create(table.ann, "Mara")
    card = await table.challenge(rating=2, stakes="The key")
    assert f"Rating 2, set by {table.gm.mention}" in text(card)
    assert "attacker 30%" in text(card)
    assert table.pinged(card) == set()

    confirmation = await table.tap(table.ann, card, "5")
    assert confirmation.ephemeral
    assert "You threw 5" in text(confirmation)
    assert "Mara has thrown" in text(card)
    assert f"Waiting for {table.bob.mention} to" in text(card)


async def test_a_first_throw_is_final(table):
    card = await table.challenge()
    await table.tap(table.ann, card, "5")
    assert "You threw 5" in await table.refused(table.ann.click(card, label="6"))
    assert "You threw 5" in text(await table.tap(table.ann, table.dms(table.ann)[0], "Random"))
    assert table.dice.rolled == []


@pytest.mark.parametrize("code", [50007, 50278])
async def test_closed_dms_become_one_mention_and_the_card_serves(table, code):
    table.fail_sends(table.bob.user.dm_channel, code)
    card = await table.challenge()
    assert [table.pinged(each) for each in table.messages()] == [set(), {"bob"}]
    await table.tap(table.bob, card, "9")
    await table.tap(table.ann, card, "2")
    assert len(table.saying("Attacker wins")) == 1


async def test_a_player_who_turns_dms_off_is_mentioned_on_the_card(table):
    await table.bob.user.slash("game notifications", dms=False)
    card = await table.challenge()
    assert (table.pinged(card), table.dms(table.bob)) == ({"bob"}, [])
    await table.do(table.bob, "game notifications", dms=True)
    await table.challenge()
    assert len(table.dms(table.bob)) == 1


async def test_the_bot_defends_when_the_caller_attacks(table):
    card = await table.do(table.ann, "digits challenge", attacker=table.ann, rating=1, npc="Ogre")
    table.dice.next(8, 8)
    await table.tap(table.ann, card, "Random")
    assert "threw 8 and Ogre threw 8" in text(table.last())


async def test_the_caller_defends_when_the_bot_attacks(table):
    card = await table.do(table.ann, "digits challenge", attacker=table.bot, rating=1)
    table.dice.next(3)
    await table.tap(table.ann, card, "4")
    assert f"The bot threw 3 and {table.ann.mention} threw 4" in text(table.last())


async def test_npc_names_the_callers_side_when_the_bot_has_none(table):
    await table.create(table.gm, "Narrator")
    card = await table.do(table.gm, "digits challenge", attacker=table.ann, rating=3, npc="Ogre")
    assert f"attacks Ogre ({table.gm.mention})" in text(card)


async def test_impossible_challenges_are_refused(table):
    async def refusal(**options):
        return await table.refuse(table.gm, "digits challenge", rating=3, **options)

    other_bot = table.guild.add_member(table.env.create_user("robot", bot=True))
    assert "both sides" in await refusal(attacker=table.ann, defender=table.ann)
    assert "both sides" in await refusal(attacker=table.bot, defender=table.bot)
    assert "is a bot" in await refusal(attacker=other_bot)
    assert "isn't in this server" in await refusal(attacker=table.env.create_user("stranger"))
    assert "`npc`" in await refusal(attacker=table.ann, defender=table.bob, npc="Ogre")
    assert "500" in await refusal(attacker=table.ann, stakes="x" * 501)
    assert "64" in await refusal(attacker=table.ann, npc="x" * 65)


async def test_only_participants_throw_and_only_while_it_is_open(table):
    card = await table.challenge()
    five = id_of(card, "5")
    assert "not in #1" in await table.refused(table.cat.click(card, label="5"))
    await table.tap(table.ann, card, "1")
    await table.tap(table.bob, card, "1")
    assert "already over" in await table.refused(table.stale(table.ann, card, five))


async def test_cancelling_reveals_nothing_and_keeps_nothing(table):
    card = await table.challenge(by=table.cat)
    await table.tap(table.ann, card, "7")
    assert "GM or its caller" in await table.refused(table.ann.click(card, label="Cancel"))
    await table.tap(table.cat, card, "Cancel")
    for message in (card, *table.dms(table.ann), *table.dms(table.bob)):
        assert "Cancelled" in message.content
        assert labels(message) == []
    assert table.pinged(table.last()) == {"ann"}
    assert table.query("SELECT throw FROM participants") == [(None,), (None,)]
    await table.wait(2 * DAY)
    assert not table.saying("🔔")


async def test_again_and_swap_sides_keep_the_terms(table):
    async def play(card):
        await table.tap(table.ann, card, "1")
        await table.tap(table.bob, card, "2")
        return table.last()

    reveal = await play(await table.challenge(rating=2, stakes="Honour", damage=3))
    assert "caller or a GM" in await table.refused(table.ann.click(reveal, label="Again"))
    again = await table.tap(table.gm, reveal, "Again")
    assert f"#2 ⚔️ {table.ann.mention} attacks {table.bob.mention} at rating 2" in text(again)
    swapped = await table.tap(table.gm, await play(again), "Swap sides")
    assert f"#3 ⚔️ {table.bob.mention} attacks {table.ann.mention}" in text(swapped)
    assert "Honour" in text(swapped)
    assert "Damage: 3" in text(swapped)
    assert len(table.dms(table.ann)) == 3


async def test_several_challenges_at_once_stay_apart(table):
    await table.challenge(table.ann, table.bob)
    await table.challenge(table.cat, table.ann)
    first, second = table.dms(table.ann)
    await table.tap(table.ann, second, "6")
    await table.tap(table.ann, first, "1")
    await table.tap(table.cat, table.dms(table.cat)[0], "6")
    assert text(table.last()).startswith("#2 Attacker wins: Critical")
    assert labels(first) == PAD


async def test_the_odds_are_shown_for_every_rating(table):
    odds = text(await table.do(table.ann, "digits odds"))
    for rating, chance in enumerate((10, 30, 50, 70, 90), start=1):
        assert f"Rating {rating}: attacker {chance}%" in odds


async def test_again_keeps_the_character_and_the_npc(table):
    await table.create(table.ann, "Mara")
    await table.tap(table.gm, await table.challenge(table.ann, table.gm, npc="Ogre"), "Resolve now")
    reveal = table.last()
    await table.create(table.ann, "Nell")
    again = await table.tap(table.gm, reveal, "Again")
    assert f"Mara ({table.ann.mention}) attacks Ogre" in text(again)


async def test_a_picture_inside_an_embed_keeps_its_description(table):
    await table.tap(table.ann, await table.challenge(table.ann, table.bot, stakes="A bridge"), "7")

    reveal = table.env.backend.get_message(table.channel.id, table.last().id)

    assert reveal.embeds[-1]["image"]["description"] == table.last().attachments[0].description
