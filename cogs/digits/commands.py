"""/digits"""

import discord
from discord import app_commands

from bot.delivery import answers
from bot.game import calling
from bot.game.digits import challenges
from bot.rules import digits
from cogs.digits import cards
from cogs.ui import options
from cogs.ui.acting import (
    announce,
)
from cogs.ui.base import Interaction, TableCog
from cogs.ui.people import actor_of, person_of
from cogs.ui.reach import require_reach
from cogs.ui.words import percent

RATINGS = [
    app_commands.Choice(
        name=f"{rating}: attacker wins {percent(digits.odds(rating).attacker_wins)} of the time",
        value=rating,
    )
    for rating in digits.RATINGS
]


class Digits(TableCog):
    group = app_commands.Group(
        name="digits", description="DIGITS: two secret numbers, revealed at once"
    )

    @group.command(description="Start a challenge: both sides throw a secret number from 1 to 10")
    @app_commands.describe(
        attacker="Who attacks. Name me and I throw at random",
        rating="A higher rating is easier for the attacker",
        defender="Who defends. By default you do, or I do if you attack",
        npc="A name for my side, or else for yours, such as Ogre",
        stakes="What is at stake",
        damage="The damage a win deals, doubled on a critical",
        deadline=options.DEADLINE,
    )
    @app_commands.choices(rating=RATINGS)
    async def challenge(
        self,
        interaction: Interaction,
        attacker: discord.User,
        rating: int,
        defender: discord.User | None = None,
        npc: str = "",
        stakes: str = "",
        damage: app_commands.Range[int, 1, 999] | None = None,
        deadline: str | None = None,
    ) -> None:
        caller_id = actor_of(interaction).id
        usual_defender = None if attacker.id == caller_id else caller_id
        sides = self._side(attacker), self._side(defender) if defender else usual_defender
        terms, span = challenges.Terms(rating, damage), calling.read_deadline(deadline)
        await require_reach(interaction)
        await announce(
            interaction, challenges.start, sides, terms, npc=npc, stakes=stakes, deadline=span
        )

    @group.command(description="The odds of each rating")
    async def odds(self, interaction: Interaction) -> None:
        await answers.whisper(interaction, cards.odds_table())

    def _side(self, user: discord.User) -> int | None:
        return None if self.bot.user and user.id == self.bot.user.id else person_of(user).id
