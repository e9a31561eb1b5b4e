"""/help: each topic fits one phone screen."""

from typing import Literal

from discord import app_commands

from bot.delivery import answers
from bot.delivery.message import Message
from bot.i18n import holes, tr
from cogs.ui import places
from cogs.ui.base import Interaction, TableBot, TableCog

# Each line is a paragraph, translated by itself. A command in braces can be tapped.
TOPICS = {
    None: """**Digits & Danger** runs two games, live or by post. The GM types one command, and players tap.
{digits fight} starts a **DIGITS** fight. It asks for an enemy, and a player's first throw asks for their name, hit points and damage.
{wid call} starts a round of **We're in Danger**. Name a `danger` to overcome. A player's first tap on its card makes their sheet.
No button grows old, and {waiting} shows what needs you.
In a group DM, play {quick digits} or {quick wid}, even in `secret`.
For more, give {help} a topic: digits, wid, rounds, posts, characters, games or table.""",
    "digits": """**DIGITS**: each side throws a secret number from 1 to 10.
The numbers form a ring, 10 beside 1. Count the shorter way round, both ends included: from 2 to 9 is 4.
The attacker wins if that is at most the **rating**. A match is a critical success. {digits odds} gives the odds.
{digits challenge} sets two sides against each other, {digits call} a party against me, and {digits fight} runs a whole fight. Throw in my DM or on the card: nobody sees your tap.
{character create} gives you hit points and damage, and {digits points} heals or hurts.
-# DIGITS is from DNDIY.xyz.""",
    "wid": """**We're in Danger**: roll four dice against an attribute.
5 and 6 are **hits**, and you usually need one. A die at or under your rank is a **fumble**, which costs 1 strain unless a spare hit cancels it.
Expertise adds a hit, and an item raises a die by 1. Buttons offer them after the roll.
{wid test} rolls, {wid call} asks others to, and {wid odds} gives your chances.
{wid assist} adds a die and makes 4s hits, for 1 strain of your own.
{wid strain}, {wid wound add} and {wid wound remove} keep the sheet.
-# A game by Jeff Baker. I'm an unofficial aid.""",
    "rounds": """**A round** is one call to the party. They answer in any order, and a summary pings the GM, who taps for the next.
{digits fight}: each player attacks and defends in one visit. {counter add} makes more enemies or a Danger, {counter change} sets their hit points, and {counter remove} clears them away.
{digits call}: a trap or a test of skill.
{wid call}: leave out `attribute`, and each picks their own. **Apply** takes the hits off its `danger`.
Results stay on one card. **Details** has each in full, and a GM's corrections.
{game excuse} takes a player out of a round.""",
    "posts": """**Roll with your post**, and nobody waits a day to be asked.
Hold or right-click your post, and choose Apps, then **Roll for this**. The result links to the post.
{digits throw} seals a number. The GM taps a rating without seeing it, and the card becomes the result.
On a player's post, **Roll for this** lets a GM call on them with one tap.""",
    "characters": """**Characters** belong to one server.
{character create} makes one. For DIGITS, give hit points and damage. For We're in Danger, give your best and worst attributes. A `companion` is a pet or ally who fights beside you.
{character show} and {character list} show them.
{character edit} changes a sheet or hands it over.
{character use} picks who you play here.
{character export} and {character import} go to and from a spreadsheet.
{character delete} asks first.""",
    "games": """**A game** has its own GMs, party, enemies and pace. A server with one table has one already.
{game start} names another, in a thread, channel, forum or category. Players tap **Join**.
{game edit} adds places and GMs.
{game status} shows the party, the enemies and Dangers, and what is open.
{game pause} holds reminders and deadlines, and {game away} tells the table not to wait for you.
{game end} hands its GM the log and the sheets.""",
    "table": """**The table**
{waiting} lists what is open. I remind the absent once, and go on without them at a deadline or on **Resolve now**.
{game log} lists the results here, and {game stats} weighs your luck.
{game notifications} turns my DMs off, and {game forget} deletes your data.
**GMs** started the game or were added to it, or have Manage Server, the GM role, or Manage Messages here.
{wid amend} scores a test again, and {game void} strikes a result out. Strain and damage are put right.
{game settings} has the GM role, reminders, deadlines and language.""",
}


class Help(TableCog):
    @app_commands.command(description="Both games and the commands, a screen each")
    @app_commands.describe(topic="What to explain")
    async def help(
        self,
        interaction: Interaction,
        topic: Literal["digits", "wid", "rounds", "posts", "characters", "games", "table"]
        | None = None,
    ) -> None:
        paragraphs = _paragraphs(self.bot, topic)
        if topic is None and places.lacks_bot(interaction):
            paragraphs.insert(0, places.invitation(interaction))
        # All of it is plain content: on a phone, a command in an embed may not open.
        await answers.ephemeral(interaction, Message("\n\n".join(paragraphs)))


def greeting(bot: TableBot) -> Message:
    """For a server that the bot has joined: how each game starts, and where to read more."""
    first = _paragraphs(bot, None)
    return Message("\n\n".join([*first[:3], first[-1]]))


def _paragraphs(bot: TableBot, topic: str | None) -> list[str]:
    def tappable(command: str) -> str:
        command_id = bot.command_ids.get(command.split()[0])
        return f"</{command}:{command_id}>" if command_id else f"`/{command}`"

    return [
        tr(each, **{it: tappable(it) for it in holes(each)}) for each in TOPICS[topic].splitlines()
    ]
