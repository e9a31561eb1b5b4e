"""A phone may show a form's old contents again, unless the form's id has changed."""

from tests.support.fights import filled_in, start_fight
from tests.support.rounds import add, summary
from tests.support.table import answer, text


async def end_a_round(table):
    await table.arm(table.ann, "Mara", points=10, damage=3)
    await add(table, "Ogre", 20, damage=1)
    card = await start_fight(table, table.ann)
    table.dice.next(1, 6, 1, 6)
    await table.tap(table.gm, card, "Resolve now")


async def change(table):
    return await table.gm.click(summary(table), label="Change…")


async def test_a_form_has_a_new_id_exactly_when_its_contents_change(table):
    await end_a_round(table)
    first, same = await change(table), await change(table)
    await add(table, "Rat", 3)
    changed = await change(table)
    assert first.modal["custom_id"] == same.modal["custom_id"] != changed.modal["custom_id"]

    card = answer(await table.gm.submit_modal(changed, filled_in(changed, [table.ann])))
    assert "Round 2" in text(card)


async def test_a_form_whose_id_has_no_checksum_is_still_accepted(table):
    await end_a_round(table)
    form = await change(table)
    form.modal["custom_id"], checksum = form.modal["custom_id"].split("#")
    assert checksum

    card = answer(await table.gm.submit_modal(form, filled_in(form, [table.ann])))
    assert "Round 2" in text(card)
