"""Asking to be forgotten, and looking for what is left."""


def held_about(table, person):
    return [line for line in table.dump() if str(person.id) in line]


async def forget(table, who):
    return await table.tap(who, await table.do(who, "game forget"), "Forget me")


def on_disk(table):
    return b"".join(each.read_bytes() for each in table.database.parent.glob("games.db*"))
