"""The moves that a GM makes in Details."""

from tests.support.fights import attack, cancel, choose, start_fight
from tests.support.rounds import HIT, MISS, add, details, submit, summary
from tests.support.table import DAY, labels, text


async def rerate(table, shown, rating, *, by=None, **fields):
    """Amend the exchange that Details shows. Returns Details as it then is."""
    by = by or table.gm
    return await submit(by, await by.click(shown, label="Amend…"), rating=str(rating), **fields)


async def change_points(table, shown, how, amount):
    form = await table.gm.click(shown, label="Points…")
    return await submit(table.gm, form, how=how, amount=str(amount))


async def players_form(table, card):
    return await table.gm.click(await table.tap(table.gm, card, "Details"), label="Add players")


async def add_players(table, card, *players):
    return await submit(table.gm, await players_form(table, card), party=list(players))


async def result_of(table, on, name, label):
    """Open Details on one of a fighter's several results, whose label has these words."""
    shown = await details(table, table.gm, on, name)
    return await choose(table.gm, shown, "Choose a result", label)


def points(table, name):
    sql = """SELECT points FROM characters WHERE name = ?1
             UNION ALL SELECT points FROM counters WHERE name = ?1"""
    return table.query(sql, name)[0][0]


async def every_correction(table):
    """Play each of the controls that Details gives a GM in a fight, and Cancel's question."""
    gm = table.gm
    fay, gus, hal = players = [table.join(name) for name in ("fay", "gus", "hal")]
    for who in players:
        await table.arm(who, f"Sir {who.name}", points=30, damage=1)
    await add(table, "Lich", 99, damage=1)
    card = await start_fight(table, fay, gus, enemies=["Lich"])
    await attack(table, fay, card, MISS)
    shown = await details(table, gm, card, "Sir fay")
    await rerate(table, shown, 5, widely=True)
    await change_points(table, shown, "remove", 1)
    await add_players(table, card, hal)
    await table.tap(gm, await details(table, gm, card, "Sir gus"), "Mark away")
    await attack(table, gus, card, HIT)
    await table.wait(3 * DAY)
    (stall,) = (
        each for each in table.messages() if "Mark away" in labels(each) and card.id < each.id
    )
    await table.tap(gm, stall, "Mark away")
    assert "Round 1 is over" in text(summary(table))
    await table.do(fay, "game away", duration="off")
    card = await table.tap(gm, summary(table), "Next round")
    await attack(table, fay, card, HIT)
    await cancel(table, card)
    await table.tap(gm, summary(table), "End fight")
