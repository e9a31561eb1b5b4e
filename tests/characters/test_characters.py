import pytest

from tests.support.table import answer, id_of, labels, text


async def playing(table, who, where=None):
    return text(await table.do(who, "character show", where=where)).split()[1]


@pytest.mark.parametrize("typed", ["zoë o'neil 🐉", "  ZOË  O’NEIL 🐉 ", "Zoe\u0308 O‘Neil 🐉"])
async def test_a_name_keeps_its_spelling_and_matches_forgivingly(table, typed):
    await table.create(table.ann, "Zoë O’Neil 🐉")
    assert "Zoë O’Neil 🐉" in (await table.do(table.bob, "character show", character=typed)).content
    taken = await table.refuse(
        table.bob, "character create", name=typed, best="composure", worst="reasoning"
    )
    assert "already has" in taken


async def test_a_sheet_that_breaks_the_rules_is_refused(table):
    async def refusal(**options):
        sheet = {"name": "Mara", "best": "composure", "worst": "reasoning"}
        return await table.refuse(table.ann, "character create", **sheet | options)

    assert "two different" in await refusal(worst="composure")
    assert "blank" in await refusal(name=" \u200b ")
    assert "Only a GM" in await refusal(player=table.bob)
    for option in ("name", "expertise", "item", "second_item"):
        assert "at most 64" in await refusal(**{option: "x" * 65})


async def test_an_edit_shows_before_and_after(table):
    await table.create(table.ann, "Mara", item="Rope", expertise="Maps")
    edit = await table.do(
        table.ann, "character edit", name="MARA", best="athleticism", item="Torch", expertise="-"
    )
    for change in (
        "Mara → MARA",
        "Athleticism: rank 3 → rank 1",
        "Reasoning: rank 1 → rank 3",
        "Rope → Torch",
        "Maps → none",
    ):
        assert change in edit.content
    assert not edit.ephemeral
    assert "change nothing" in await table.refuse(table.ann, "character edit")


async def test_who_acts_is_the_option_then_thread_then_channel_then_default(table):
    thread, other = table.thread(), table.guild.create_text_channel("other")
    await table.create(table.ann, "One")
    assert await playing(table, table.ann, other) == "One"

    await table.create(table.ann, "Two")
    assert await playing(table, table.ann) == await playing(table, table.ann, thread) == "Two"
    assert "Which character? You have One, Two" in await table.refuse(
        table.ann, "wid test", attribute="composure", where=other
    )

    await table.create(table.ann, "Three", where=thread)
    default = await table.do(table.ann, "character use", character="one", everywhere=True)
    assert "Here you still play Two" in text(default)
    assert [await playing(table, table.ann, each) for each in (thread, table.channel, other)] == [
        "Three",
        "Two",
        "One",
    ]
    assert "One tests" in text(
        await table.roll(table.ann, 5, 5, 5, 5, character="One", where=thread)
    )


async def test_only_a_gm_changes_anothers_character(table):
    await table.create(table.gm, "Mara", player=table.ann)
    attempts = {
        "character edit": {"item": "Rope"},
        "character delete": {},
        "wid test": {"attribute": "composure"},
        "wid wound add": {"text": "Cut"},
    }
    for command, options in attempts.items():
        assert "Ask them" in await table.refuse(table.bob, command, character="Mara", **options)
    assert "your own" in await table.refuse(table.gm, "character use", character="Mara")
    assert table.pinged(await table.roll(table.gm, 5, 5, 5, 5, character="Mara")) == {"ann"}
    handed = await table.do(table.gm, "character edit", character="Mara", player=table.bob)
    assert table.pinged(handed) == {"ann", "bob"}
    assert await playing(table, table.bob) == "Mara"
    assert "no character" in await table.refuse(table.ann, "character show")


async def test_deleting_asks_first_and_hands_back_a_file_that_restores_the_sheet(table):
    await table.create(table.ann, "Mara", item="Rope")
    await table.roll(table.ann, 2, 2, 3, 5)
    await table.tap(
        table.ann, await table.do(table.ann, "character delete", character="Mara"), "Keep"
    )
    question = await table.do(table.ann, "character delete", character="Mara")
    assert await table.strain("Mara") == 3

    button = id_of(question, "Delete")
    await table.tap(table.ann, question, "Delete")
    deleted = table.last()
    assert (labels(question), table.file(question)) == ([], table.file(deleted))
    assert "No character" in await table.refuse(table.ann, "character show", character="Mara")
    assert "already deleted" in await table.refused(table.stale(table.ann, question, button))
    assert "Mara, athleticism" in text(await table.do(table.ann, "game log"))

    preview = await table.do(table.ann, "character import", file=("mara.csv", table.file(deleted)))
    await table.tap(table.ann, preview, "Import")
    assert await table.strain("Mara") == 3


async def test_a_player_has_at_most_fifty_and_the_list_is_paged(table):
    for number in range(50):
        await table.create(table.ann, f"Guard {number:02}")
    await table.create(table.bob, "Bo")
    assert "at most 50" in await table.refuse(table.bob, "character edit", player=table.ann)
    assert "at most 50" in await table.refuse(
        table.ann, "character create", name="More", best="composure", worst="reasoning"
    )
    listing = await table.do(table.bob, "character list", player=table.ann)
    assert (labels(listing), text(listing).count("Guard")) == (["Next"], 10)
    await table.tap(table.bob, listing, "Next")
    assert (labels(listing), "Guard 10" in text(listing)) == (["Previous", "Next"], True)

    other = table.guild.create_text_channel("other")
    card = await table.call(table.ann, where=other)
    question = await table.tap(table.ann, card, "Roll")
    menu = question.components[1]["components"][0]
    result = answer(
        await table.ann.select(
            question, [menu["options"][-1]["value"]], custom_id=menu["custom_id"]
        )
    )
    assert "Guard 49 tests" in text(result)


async def test_names_autocomplete_with_ones_own_first(table):
    for who, name in ((table.bob, "Amar"), (table.ann, "Tamar"), (table.bob, "Bo")):
        await table.create(who, name)

    async def suggested(command):
        choices = await table.ann.autocomplete(table.channel, command, "character", "MAR")
        return [each["value"] for each in choices]

    assert await suggested("character show") == ["Tamar", "Amar"]
    assert await suggested("character use") == ["Tamar"]
    assert await table.ann.user.autocomplete("character show", "character", "") == []
