"""What a correction tells the table, and what it gives back."""

from tests.support.fights import cancel
from tests.support.rounds import CLOSE, WON, rank_party, roll, summaries, summary
from tests.support.table import labels, number_of, text


async def test_ruling_out_unused_gear_says_which(table):
    await table.create(table.ann, "Mara", item="Rope", expertise="Maps")
    result = await table.roll(table.ann, *CLOSE)
    told = await table.do(table.gm, "wid amend", number=number_of(result), item_count=0)
    assert "Ruled out: Rope." in text(told)
    assert [label.partition(":")[0] for label in labels(result)] == ["Maps"]


async def test_voiding_a_cancelled_rounds_only_result_gives_again_back(table):
    await rank_party(table)
    first = await table.call(table.ann, table.bob)
    for player in (table.ann, table.bob):
        await roll(table, player, first, WON)
    second = await table.tap(table.gm, summary(table), "Again")
    result = await roll(table, table.ann, second, WON)
    await cancel(table, second)
    assert "Again" not in labels(summaries(table)[0])
    await table.do(table.gm, "game void", number=number_of(result))
    assert "Again" in labels(summaries(table)[0])


async def test_a_change_in_a_private_thread_alerts_nobody_who_has_no_part_there(table):
    await table.create(table.ann, "Mara")
    await table.arm(table.ann, "Mara", points=10)
    there = {"where": table.thread(private=True), "character": "Mara"}
    changes = (("wid strain", {"add": 1}), ("digits points", {"remove": 1}))
    for command, options in (*changes, ("wid wound add", {"text": "Cursed"})):
        assert table.pinged(await table.do(table.gm, command, **options, **there)) == set()
    table.env.backend.add_thread_member(there["where"].id, table.ann.id)
    await table.do(table.ann, "character use", **there)
    assert table.pinged(await table.do(table.gm, "wid strain", add=1, **there)) == {"ann"}
