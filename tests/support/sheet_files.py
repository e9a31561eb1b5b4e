"""Importing and exporting files of sheets."""

HEADER = "name,athleticism,composure,reasoning"


async def offer(table, data, who=None):
    data = data.encode() if isinstance(data, str) else data
    return await table.do(who or table.gm, "character import", file=("party.csv", data))


async def bring_in(table, data, who=None):
    await table.tap(who or table.gm, await offer(table, data, who), "Import")
    return table.last()


async def export(table, who=None):
    return table.file(await table.do(who or table.gm, "character export"))


async def refusal(table, data, who=None):
    data = data.encode() if isinstance(data, str) else data
    return await table.refuse(who or table.gm, "character import", file=("party.csv", data))
