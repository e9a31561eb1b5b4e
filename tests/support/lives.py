"""What the scenes about things that stay open share."""

from tests.support.rounds import CLOSE, arm_party, rank_party, roll
from tests.support.table import answer, controls, text


async def full_party(table):
    """Mara, Bo, Cy and Dee can play both games."""
    await rank_party(table)
    await arm_party(table)


async def not_final(table, who, where=None):
    """A call on one player, whose failure their rope would turn. Returns the card and result."""
    card = await table.call(who, where=where)
    result = await roll(table, who, card, CLOSE)
    assert "Not final" in text(result)
    return card, result


async def forget(table, who):
    await table.tap(who, await table.do(who, "game forget"), "Forget me")


async def delete_sheet(table, who, name, where=None):
    """Returns the file that is handed back."""
    question = await table.do(who, "character delete", character=name, where=where)
    await table.tap(who, question, "Delete")
    return table.file(question)


async def import_sheets(table, who, data, where=None):
    preview = await table.do(who, "character import", file=("sheets.csv", data), where=where)
    await table.tap(who, preview, "Import")


async def points_of(table, name):
    """As a sheet shows them, such as "7/10"."""
    sheet = text(await table.do(table.gm, "character show", character=name, private=True))
    return sheet.partition("Points: ")[2].split()[0].rstrip(",")


async def is_dead(table, who, message, custom_id):
    """Whether a button that someone's screen still shows is refused, and changes nothing."""
    before = table.dump(), table.public_ids()
    said = answer(await table.stale(who, message, custom_id))
    return said.ephemeral and (table.dump(), table.public_ids()) == before


def ids(message):
    return [each["custom_id"] for each in controls(message)]


def since(table, message, where=None):
    """What the bot has posted after a message."""
    return [each for each in table.messages(where) if each.id > message.id]
