"""Reading the log and its file, in open and hidden channels."""

import csv
import io

import discord

from tests.support.table import number_of


def rows_of(table, message):
    return list(csv.DictReader(io.StringIO(table.file(message).decode("utf-8-sig"))))


def numbers_in(table, message):
    return [int(row["number"]) for row in rows_of(table, message)]


def channel_denying(table, name, who, permission):
    denied = {who: discord.PermissionOverwrite(**{permission: False})}
    return table.guild.create_text_channel(name, overwrites=denied)


def private_thread(table, *members):
    thread = table.thread(private=True)
    for each in (table.bot, *members):
        table.env.backend.add_thread_member(thread.id, each.id)
    return thread


async def duel(table, where=None):
    """Bob throws against the bot, which needs no sheet. Returns the result's number."""
    card = await table.challenge(table.bob, table.bot, where=where)
    await table.tap(table.bob, card, "3")
    return number_of(card)


def names_of(places, numbers):
    return {list(places)[number - 1] for number in numbers}


OPEN_TO_ALL = "tavern thread road"
