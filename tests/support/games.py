"""Places and moves for the scenes that play named games."""

import discord
from simcord import ChannelHandle
from simcord.backend import serializers

from tests.support.table import answer, controls, labels, text

# Dice that cost a rank 3 attribute 4 strain, and dice that cost nothing.
FUMBLES = (1, 1, 1, 1)
HITS = (5, 5, 5, 5)


def post(table, forum, owner):
    """A forum post, or a public thread, that `owner` made."""
    made = table.env.backend.create_thread(forum.id, "scene", owner.id)
    return ChannelHandle(table.env, table.guild, made)


def channel(table, *, moderator=None, hidden_from=None, category=None):
    overwrites = {}
    if moderator:
        overwrites[moderator] = discord.PermissionOverwrite(manage_messages=True)
    if hidden_from:
        overwrites[hidden_from] = discord.PermissionOverwrite(view_channel=False)
    return table.guild.create_text_channel("room", overwrites=overwrites, category=category)


async def start(table, who, name, where=None, **options):
    """Start a game, or add a place to one. Returns its card."""
    card = await table.do(who, "game start", name=name, where=where, **options)
    assert not card.ephemeral, card.content
    return card


async def own_game(table, owner, name):
    """Start a game in a new forum post, with no Discord permission. Returns the post."""
    where = post(table, table.guild.create_forum_channel("games"), owner)
    await start(table, owner, name, where)
    return where


async def change(table, who, command, where=None, **options):
    """Use a command whose answer the table must see. Returns its words."""
    said = await table.do(who, command, where=where, **options)
    assert not said.ephemeral, said.content
    return text(said)


async def status(table, who=None, where=None, **options):
    return text(await table.do(who or table.gm, "game status", where=where, **options))


async def game_at(table, where):
    """The name of the game that holds a place, or None for the server's own."""
    title = (await status(table, where=where)).splitlines()[0].removeprefix("🎭 ")
    return None if title == "This server's game" else title


async def end(table, who, where=None):
    return await table.tap(who, await table.do(who, "game end", where=where), "End game")


async def form_party(table, who, where=None):
    """The names of those whom the party form opens with."""
    form = await who.slash(where or table.channel, "wid call")
    ticked = form.modal["components"][0]["component"].get("default_values", [])
    return [table.env.backend.users[int(each["id"])].name for each in ticked]


async def pick(who, message, label):
    """Choose from a message's menu, and return the answer."""
    options = [option for each in controls(message) for option in each.get("options", ())]
    (value,) = (each["value"] for each in options if each["label"] == label)
    return answer(await who.select(message, [value]))


async def bring_in(table, who, question):
    (label,) = (each for each in labels(question) if each.startswith("Bring in"))
    return await table.tap(who, question, label)


async def delete(table, place):
    table.env.backend.delete_channel(place.id)
    await table.env.settle()


async def move(table, place, category):
    table.env.backend.edit_channel(place.id, {"parent_id": category.id if category else None})
    await table.env.settle()


class Pings:
    """Who has been alerted in some places since it was last asked, a set for each message."""

    def __init__(self, table, *places):
        self._table, self._places, self._seen = table, places or (table.channel,), set()
        self()

    def __call__(self):
        messages = [each for place in self._places for each in self._table.messages(place)]
        new = sorted((each for each in messages if each.id not in self._seen), key=lambda m: m.id)
        self._seen.update(each.id for each in new)
        return [pinged for each in new if (pinged := self._table.pinged(each))]


async def obfuscate(table, *places):
    """As Discord sends a channel that the bot cannot view: one overwrite, which denies everyone."""
    await table.env.settle()
    backend, view = table.env.backend, discord.Permissions(view_channel=True).value
    denial = {"id": str(table.guild.id), "type": 0, "allow": "0", "deny": str(view)}
    for place in places:
        payload = serializers.channel_payload(backend, backend.get_channel(place.id))
        backend.emit("CHANNEL_UPDATE", {**payload, "permission_overwrites": [denial]})
    # SimCord's bot is an administrator, whom no overwrite binds.
    for role in table.env.bot.get_guild(table.guild.id).me.roles[1:]:
        role._permissions = 0
    await table.env.settle()
