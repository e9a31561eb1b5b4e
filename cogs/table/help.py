"""/help: each topic fits one phone screen."""

import re
from typing import Literal

from discord import app_commands

from bot.delivery import answers
from bot.delivery.message import Message
from cogs.ui import reach, words
from cogs.ui.base import Interaction, TableCog

# A command in braces becomes one that can be tapped.
TOPICS = {
    None: """**Digits & Danger** runs two games, live or by post.
**DIGITS**: two people throw a secret number, and I reveal both at once. Try {digits challenge}.
**We're in Danger**: dice, help and strain. Try {character create}, then {wid test}.
No button grows old, so answer when you can. {waiting} shows what needs you.
With no sheet or set-up, use {quick digits} and {quick wid}.
For more, give {help} a topic: digits, wid, characters or table.""",
    "digits": """**DIGITS**: each side throws a secret number from 1 to 10.
The numbers form a ring, 10 beside 1. Count the shorter way round, both ends included: from 2 to 9 is 4.
The attacker wins if that is at most the **rating**, so a higher rating is easier. A match is a critical success.
{digits challenge} starts one. Throw in my DM or on the card: nobody sees your tap.
{digits odds} gives each rating's odds.
-# DIGITS is from DNDIY.xyz.""",
    "wid": """**We're in Danger**: roll four dice against an attribute.
5 and 6 are **hits**, and you usually need one. A die at or under your rank is a **fumble**, which costs 1 strain unless a spare hit cancels it.
Expertise adds a hit, and an item raises a die by 1. Buttons offer them after the roll.
{wid test} rolls, and {wid call} asks others to.
{wid assist} adds a die and makes 4s hits, for 1 strain of your own.
{wid strain}, {wid wound add} and {wid wound remove} keep the sheet.
{wid odds} gives your chances.
-# A game by Jeff Baker. I'm an unofficial aid.""",
    "characters": """**Characters** belong to one server.
{character create}: your best attribute gets rank 1, and your worst rank 3.
{character show} and {character list} show them.
{character edit} changes a sheet or hands it over.
{character use} picks who you play in this channel.
{character export} and {character import} go to and from a spreadsheet.
{character delete} asks first.""",
    "table": """**The table**
{waiting} lists what is open. I remind the absent once, and act for them at a deadline or on Resolve now.
{game log} lists this channel's results.
{game notifications} turns my DMs off, and {game forget} deletes your data.
**GMs** have Manage Server, the GM role, or Manage Messages in their game's channel.
{wid amend} scores a test again, and {game void} strikes a result out. Both put strain right.
{game settings} sets the GM role, reminders and deadlines.""",
}


class Help(TableCog):
    @app_commands.command(description="Both games and the commands, a screen each")
    @app_commands.describe(topic="What to explain")
    async def help(
        self,
        interaction: Interaction,
        topic: Literal["digits", "wid", "characters", "table"] | None = None,
    ) -> None:
        story, *paragraphs = re.sub(r"{(.+?)}", self._tappable, TOPICS[topic]).splitlines()
        if topic is None and reach.lacks_bot(interaction):
            story += f"\n{reach.invitation(interaction)}"
        await answers.whisper(interaction, Message(story, ["\n\n".join(paragraphs)], words.OPEN))

    def _tappable(self, match: re.Match[str]) -> str:
        command_id = self.bot.command_ids.get(match[1].split()[0])
        return f"</{match[1]}:{command_id}>" if command_id else f"`/{match[1]}`"
