"""A bare bot that does as it is told and says what Discord made of it, to test the stand-in."""

import functools
import io
import json
import os

import aiohttp
import discord
from discord import app_commands, ui

from tests.support.standin.baseline import Baseline

PICTURE = b"\x89PNG\r\n\x1a\n\r\n\r\n--not a boundary\r\n"
rest = app_commands.Group(name="rest", description="Use a route and report the outcome")
answer = app_commands.Group(name="answer", description="Answer in some way")


def picture(name="dice.png"):
    return discord.File(io.BytesIO(PICTURE), name, description="Dice")


def reported(action):
    """Make a command that answers privately with its result, or with the error that it met."""

    @functools.wraps(action)
    async def command(interaction, **options):
        try:
            outcome = await action(interaction, **options)
        except discord.HTTPException as error:
            outcome = f"{error.status} {error.code}"
        except aiohttp.ClientError:
            outcome = "dropped"
        await interaction.response.send_message(json.dumps(outcome), ephemeral=True)

    return rest.command(description="Report")(command)


def place(interaction, where):
    return interaction.client.get_partial_messageable(int(where))


def buttons():
    view = ui.View()
    for label in ("Update", "Defer", "Form"):
        view.add_item(ui.Button(label=label, custom_id=label))
    view.add_item(ui.UserSelect(custom_id="Who"))
    view.stop()
    return view


@reported
async def send(interaction, where: str, text: str = "Hello", nonce: str | None = None):
    message = await place(interaction, where).send(text, nonce=nonce, file=picture())
    return message.id


@reported
async def reply(interaction, where: str, to: str, strict: bool):
    reference = discord.MessageReference(
        message_id=int(to), channel_id=int(where), fail_if_not_exists=strict
    )
    message = await place(interaction, where).send("Reply", reference=reference)
    return message.reference and message.reference.message_id


@reported
async def edit(interaction, where: str, message: str):
    target = place(interaction, where).get_partial_message(int(message))
    return (await target.edit(content="Edited", attachments=[picture("new.png")])).content


@reported
async def history(interaction, where: str):
    messages = [message async for message in place(interaction, where).history(limit=150)]
    newest = messages[0]
    return {
        "count": len({message.id for message in messages}),
        "newest": newest.content,
        "mine": newest.author == interaction.client.user,
        "nonce": newest.nonce,
        "answers": newest.interaction_metadata and newest.interaction_metadata.id,
    }


@reported
async def dm(interaction, player: discord.Member):
    return (await player.send("Psst", view=buttons())).content


@reported
async def channel(interaction, where: str):
    return (await interaction.client.fetch_channel(int(where))).name


@reported
async def guild(interaction, which: str):
    cached = interaction.client.get_guild(int(which))
    if cached and cached.unavailable:
        return "outage"
    return [cached is not None, (await interaction.client.fetch_guild(int(which))).name]


@answer.command(description="Say what came")
async def card(interaction, player: discord.Member, rating: int, harmless: bool, stakes: str):
    facts = [player.name, rating, harmless, stakes]
    powers = [interaction.permissions.manage_guild, interaction.app_permissions.attach_files]
    await interaction.response.send_message(f"{facts} {powers}", file=picture(), view=buttons())


@card.autocomplete("stakes")
async def suggest(interaction, typed):
    return [app_commands.Choice(name=typed.upper(), value=typed)]


@answer.command(description="Think first")
async def later(interaction):
    await interaction.response.defer(ephemeral=True)
    await interaction.followup.send("First")
    await interaction.followup.send("Second")


@answer.command(description="Answer at once")
async def now(interaction):
    await interaction.response.send_message("Now")


@answer.command(description="Answer, and then follow up six times")
async def chatter(interaction):
    await interaction.response.send_message("Now")
    for _ in range(6):
        await interaction.followup.send("And")


def form():
    modal = ui.Modal(title="Form", custom_id="Submitted")
    modal.add_item(ui.Label(text="Party", component=ui.UserSelect(custom_id="party")))
    return modal


class Probe(Baseline):
    async def setup_hook(self):
        self.tree.add_command(rest)
        self.tree.add_command(answer)
        if not await self.tree.fetch_commands():
            await self.tree.sync()

    async def on_interaction(self, interaction):
        match interaction.data.get("custom_id"):
            case "Update":
                await interaction.response.edit_message(content=interaction.user.name)
            case "Defer":
                await interaction.response.defer()
                await interaction.edit_original_response(content="Deferred", view=None)
            case "Form":
                await interaction.response.send_modal(form())
            case "Who" | "Submitted":
                [user] = interaction.data["resolved"]["users"].values()
                await interaction.response.send_message(user["username"])


def main():
    Probe(app_commands.CommandTree).run(os.environ["DISCORD_TOKEN"])
