"""/digits"""

from dataclasses import replace

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.characters import adjusting
from bot.core.transaction import Person
from bot.delivery import answers
from bot.delivery.message import Menu
from bot.digits import calls, challenges, fight_opening, sealed
from bot.digits.calls import CallForm, CallOptions
from bot.digits.challenges import ChallengeOptions
from bot.digits.fights import FightOptions
from bot.i18n import tr
from bot.rounds import opening
from bot.rules import digits
from cogs.digits import cards, fight_controls, sealed_cards
from cogs.ui import options
from cogs.ui.acting import act
from cogs.ui.base import Interaction, TableCog
from cogs.ui.forms import quiet_box
from cogs.ui.people import actor_of, ask_for_party, person_of
from cogs.ui.places import require_reach, start_round
from cogs.ui.routes import Route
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
    @app_commands.autocomplete(npc=options.standing_foe, deadline=options.duration)
    async def challenge(
        self,
        interaction: Interaction,
        attacker: discord.User,
        rating: int,
        defender: discord.User | None = None,
        npc: str = "",
        stakes: str = "",
        damage: Range[int, 1, 999] | None = None,
        deadline: str | None = None,
    ) -> None:
        caller_id = actor_of(interaction).id
        usual_defender = None if attacker.id == caller_id else caller_id
        sides = self._side(attacker), self._side(defender) if defender else usual_defender
        terms, wait = ChallengeOptions(rating, damage), opening.read_deadline(deadline)
        as_npc = caller_id if npc and None not in sides else None
        players = [Person(each, "") for each in sides if each and each != as_npc]
        starting = act(interaction, challenges.start, sides, terms, npc, stakes, wait)
        await start_round(interaction, players, starting)

    @group.command(description="Have one player, or a party, each throw against me")
    @app_commands.describe(
        rating="A higher rating is easier for the attacker",
        player="Who throws. Leave this out to pick a party",
        npc="Whom they face: an enemy, a group of enemies, or just a name",
        defend="They are attacked. Unless you say, they attack",
        choose_target="GM: pick several targets in the form, for each player to choose from",
        damage="The damage of a win, if not each attacker's own. Doubled on a critical",
        stakes="What is at stake",
        deadline=options.DEADLINE,
    )
    @app_commands.choices(rating=RATINGS)
    @app_commands.autocomplete(npc=options.standing_foe_or_group, deadline=options.duration)
    async def call(
        self,
        interaction: Interaction,
        rating: int,
        player: discord.User | None = None,
        npc: str = "",
        defend: bool = False,
        choose_target: bool = False,
        damage: Range[int, 1, 999] | None = None,
        stakes: str = "",
        deadline: str | None = None,
    ) -> None:
        terms = CallOptions(rating, damage, defend, npc)
        order = calls.order(terms, stakes, opening.read_deadline(deadline))
        party = [person_of(player)] if player else []
        if party and not choose_target:
            await start_round(interaction, party, act(interaction, calls.call, party, order))
        else:
            await require_reach(interaction)
            form = await act(interaction, calls.begin, order, choose_target=choose_target).run()
            await _ask_who_fights(interaction, form, party, terms)

    @group.command(description="GM: start a fight between the party and your enemies")
    @app_commands.describe(
        rating="Of every attack, unless the enemy has its own. Higher is easier for the attacker",
        enemy_rating="Of the enemies' strikes, if that differs",
        stakes="What is at stake",
        deadline=options.DEADLINE,
    )
    @app_commands.choices(rating=RATINGS, enemy_rating=RATINGS)
    @app_commands.autocomplete(deadline=options.duration)
    async def fight(
        self,
        interaction: Interaction,
        rating: int,
        enemy_rating: int | None = None,
        stakes: str = "",
        deadline: str | None = None,
    ) -> None:
        terms, duration = FightOptions(rating, enemy_rating), opening.read_deadline(deadline)
        await require_reach(interaction)
        form = await act(interaction, fight_opening.begin, terms, stakes, duration).run()
        await fight_controls.ask_who_fights(interaction, form)

    @group.command(description="Throw now, with your post. A GM rates it without seeing it")
    @app_commands.describe(
        stakes="What you are trying",
        npc="Whom you attack, or defend against: an enemy, or just a name",
        defend="You are attacked. Unless you say, you attack",
    )
    @app_commands.autocomplete(npc=options.standing_foe)
    async def throw(
        self, interaction: Interaction, stakes: str = "", npc: str = "", defend: bool = False
    ) -> None:
        await require_reach(interaction)
        terms = sealed.ThrowOptions(stakes, npc, defend)
        await act(interaction, sealed.begin, terms).private(sealed_cards.pad)

    @group.command(name="points", description="Heal or hurt a character, or set their hit points")
    @app_commands.rename(set_to="set")
    @app_commands.describe(
        add="Hit points to add. They never pass the total",
        remove="Hit points to remove. They never go below 0",
        set_to="The new figure",
        character=options.CHARACTER,
        reason="Why, such as a healing draught",
        party="GM: pick several players in a form",
    )
    @app_commands.autocomplete(character=options.any_character)
    async def change_points(
        self,
        interaction: Interaction,
        add: Range[int, 1, 9999] | None = None,
        remove: Range[int, 1, 9999] | None = None,
        set_to: Range[int, 0, 9999] | None = None,
        character: str | None = None,
        reason: str = "",
        party: bool = False,
    ) -> None:
        change = adjusting.adjustment(add, remove, set_to, reason)
        options.require_one_of(character, party=party)
        if party:
            form = await act(interaction, adjusting.begin_for_party, "points", change).run()
            await ask_for_party(interaction, tr("Whose points change?"), Route.POINTS_PARTY, form)
        else:
            await act(interaction, adjusting.adjust, "points", character, change).post()

    @group.command(description="The odds of each rating")
    async def odds(self, interaction: Interaction) -> None:
        await answers.ephemeral(interaction, cards.odds_table())

    def _side(self, user: discord.User) -> int | None:
        return None if self.bot.user and user.id == self.bot.user.id else person_of(user).id


async def _ask_who_fights(
    interaction: Interaction, form: CallForm, party: list[Person], terms: CallOptions
) -> None:
    asked = replace(form.party, last_party=[each.id for each in party]) if party else form.party
    names = {str(each.id): each.name for each in form.targets}
    menus = [Menu(tr("Targets"), "targets", names, most=len(names), chosen=list(names))]
    title, quiet = tr("Who defends?" if terms.defend else "Who attacks?"), quiet_box(asked.quiet)
    title = tr("Who throws?") if terms.is_check and not names else title
    await ask_for_party(interaction, title, Route.DIGITS_PARTY, asked, *menus[: len(names)], quiet)
