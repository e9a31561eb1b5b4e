"""Players' text stays text, and the worst of it still fits."""

import re

import pytest
from markdown_it import MarkdownIt

from tests.support.table import DAY, controls, labels, text


@pytest.mark.parametrize(
    "typed",
    [
        "**bold** _it_ ~~gone~~ `code` \\",
        "[a](https://example.com/a_b_c) [b](https://example.com)",
        "# heading",
        "  > quote\n- list",
        "12345. list",
        "1) list",
        "{name} {0} %s '; DROP TABLE tests; --",
    ],
)
async def test_markdown_renders_as_it_was_typed(table, typed):
    card = await table.challenge(stakes=typed)
    stakes = card.embeds[0].description.splitlines()[0]
    _, _, inline, _, _ = MarkdownIt("commonmark").enable("strikethrough").parse(stakes)
    (shown,) = inline.children
    assert shown.content.replace("\u200b", "") == " ".join(typed.split())
    await table.create(table.ann, typed)
    assert "already has" in await table.refuse(
        table.bob, "character create", name=typed, best="composure", worst="reasoning"
    )


@pytest.mark.parametrize(
    "typed",
    [
        "@everyone",
        "<@1>",
        "<#1>",
        "<t:1:R>",
        "</help:1>",
        "||x||",
        "https://a.example",
        "discord.gg/x",
    ],
)
async def test_discords_own_markup_is_broken_up(table, typed):
    assert typed not in (await table.create(table.ann, typed)).content
    assert typed not in await table.refuse(table.ann, "character show", character=f"{typed}!")


async def test_the_longest_text_and_the_largest_party_fit_every_card(table, caplog):
    """SimCord refuses a message past Discord's limits, and the bot would log that."""
    caplog.set_level("INFO", "bot.delivery")
    party = [table.join(f"{number}" * 32) for number in range(10)]
    long_note, gear = "*" * 500, {"expertise": "_" * 64, "item": "<" * 64, "second_item": "@" * 64}
    await table.do(table.gm, "game settings", strain_alert=1)
    for at, player in enumerate(party):
        await table.create(player, "*" * at + "~" * (64 - at), **gear)
    first, second = party[:2]
    for _ in range(20):
        await table.do(first, "wid wound add", text="|" * 100)
    assert "at most 20" in await table.refuse(first, "wid wound add", text="One more")
    for _ in range(5):
        form = await table.gm.slash(
            table.channel, "wid strain", add=999, party=True, reason=long_note
        )
        await table.gm.submit_modal(form, {"party": party})
    assert text(await table.do(first, "character show")).count("\\|") == 2000

    call = await table.call(*party, reason=long_note, deadline="2d", harmless=True)
    menu = await table.tap(second, call, "Assist")
    await second.select(menu, [controls(menu)[0]["options"][0]["value"]])
    table.dice.next(1, 1, 1, 1, 3)
    result = await table.tap(first, call, "Roll")
    await table.tap(first, result, labels(result)[0])
    await table.challenge(first, second, stakes=long_note, damage=999, deadline="2d")
    await table.wait(2 * DAY)
    assert len(table.saying("all are in")) == 1
    await table.do(table.gm, "wid amend", number=2, harmless=False, expertise=True, item_count=2)
    await table.do(table.gm, "game void", number=2)
    await table.do(
        first,
        "character edit",
        name="`" * 64,
        best="composure",
        player=table.ann,
        **dict.fromkeys(gear, "[" * 64),
    )
    for command in ("character list", "game log", "waiting"):
        assert (await table.do(table.gm, command)).embeds

    assert len(table.saying("no longer stands")) == len(table.saying(" wins")) == 1
    assert text(call).count("(#") == 9
    assert len(table.saying(" → 999")) == 1
    assert table.query("SELECT * FROM messages WHERE owed OR is_fallback") == []
    assert caplog.records == []


async def suggested(table, command, option, typed):
    choices = await table.ann.autocomplete(table.channel, command, option, typed)
    return [choice["value"] for choice in choices]


async def test_suggestions_overlook_accents_and_case_in_any_language(table):
    names = {
        "renee": "Renée",
        "soren": "Søren",
        "lukasz": "Łukasz",
        "isik": "IŞIK",
        "ilkay": "İlkay",
        "yildiz": "Yıldız",
        "STRAUSS": "Strauß",
        "dang": "Đặng",
        "οδυσσευς": "ΟΔΥΣΣΕΎΣ",
        "петр": "Пётр",
        "שרה": "שָׂרָה",
        "o'n": "O’Neil",
    }
    for name in names.values():
        await table.create(table.bob, name)
    for typed, name in names.items():
        assert await suggested(table, "character show", "character", typed) == [name]

    await table.create(table.ann, "Renee", item="Épée")
    await table.do(table.ann, "wid wound add", text="Brûlure")
    assert await suggested(table, "character show", "character", "RENÉ") == ["Renee", "Renée"]
    assert await suggested(table, "wid test", "item", "epee") == ["Épée"]
    assert await suggested(table, "wid wound remove", "wound", "brul") == ["Brûlure"]


async def test_the_very_name_typed_is_suggested_before_all_that_resemble_it(table):
    for name in ["Zoë", *(f"Zoe {number}" for number in range(30))]:
        await table.create(table.bob, name)
    names = await suggested(table, "character show", "character", "zoë")
    assert (names[0], len(names)) == ("Zoë", 25)


@pytest.mark.parametrize(
    "blank", ["\u3164", "\u2800 \u2800", "\u200d\u2060", "\ufe0f", "\u115f\u1160", "\U000e0020\xad"]
)
async def test_text_that_cannot_be_seen_is_blank(table, blank):
    ranks = {"best": "composure", "worst": "reasoning"}
    assert "blank" in await table.refuse(table.ann, "character create", name=blank, **ranks)
    assert "Items: none" in text(await table.create(table.ann, "👨‍💻", item=blank))
    assert "blank" in await table.refuse(table.ann, "character edit", name=blank)
    assert "blank" in await table.refuse(table.ann, "wid wound add", text=blank)
    file = "a.csv", f"name,athleticism,composure,reasoning\n{blank},1,2,3".encode()
    assert "blank" in await table.refuse(table.ann, "character import", file=file)


def turned_round(said):
    """Lines with an arrow, and right-to-left letters that no isolate keeps away from it."""
    arrows = [line for line in said.splitlines() if "→" in line]
    assert arrows
    return [line for line in arrows if re.search("[א-ي]", re.sub("\u2068.*?\u2069", "", line))]


async def test_a_change_reads_left_to_right_beside_hebrew_and_arabic(table):
    ann = table.ann
    await table.create(ann, "שרה", item="חבל")
    renamed = await table.do(ann, "character edit", name="רחל", item="حبل")
    result = await table.roll(ann, 4, 3, 3, 3)
    offered = "\n".join(labels(result))
    await table.tap(ann, result, labels(result)[0])
    strained = await table.do(ann, "wid strain", add=1)
    rows = "".join(f"Extra {at},1,2,3,\n" for at in range(45))
    file = "a.csv", f"name,athleticism,composure,reasoning,item\n{rows}רחל,3,2,1,סכין".encode()
    changes = table.file(await table.do(ann, "character import", file=file)).decode()
    for said in (text(renamed), offered, text(result), text(strained), changes):
        assert turned_round(said) == []

    handed = await table.do(ann, "character edit", player=table.bob)
    assert f"{ann.mention}\u200e → {table.bob.mention}" in text(handed)
