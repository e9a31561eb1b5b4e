"""/counter"""

from discord import app_commands
from discord.app_commands import Range

from bot.game.characters import strain
from bot.game.counters import counter as counters
from bot.game.counters import keeping
from cogs.counters.cards import counter_change
from cogs.ui.acting import announce_or, play
from cogs.ui.base import Interaction, TableCog
from cogs.ui.guard import suggests


@suggests
async def _any_counter(interaction: Interaction, typed: str) -> list[str]:
    return await play(interaction, counters.suggest, typed, groups=False, fallen=True)


@suggests
async def _any_counter_or_group(interaction: Interaction, typed: str) -> list[str]:
    return await play(interaction, counters.suggest, typed, groups=True, fallen=True)


class Counters(TableCog):
    group = app_commands.Group(
        name="counter", description="GM: an enemy's hit points, or a Danger's hits"
    )

    @group.command(description="GM: add a counter, or a numbered group of them")
    @app_commands.describe(
        name="What it counts, such as Ogre",
        total="The figure that it starts at",
        damage="The damage that its attacks deal",
        count="How many: 3 makes Goblin 1 to Goblin 3",
        hidden="Only GMs see its figures",
    )
    async def add(
        self,
        interaction: Interaction,
        name: str,
        total: Range[int, 1, 9999],
        damage: Range[int, 1, 999] | None = None,
        count: Range[int, 1, 12] = 1,
        hidden: bool = False,
    ) -> None:
        plan = keeping.Plan(name, total, damage, count, hidden)
        await announce_or(interaction, counter_change, keeping.add, plan)

    @group.command(description="GM: move a counter, or hide or show it")
    @app_commands.rename(set_to="set")
    @app_commands.describe(
        name="The counter to change",
        add="How much to add. It never passes its total",
        remove="How much to remove. It never goes below 0",
        set_to="The new figure",
        hidden="Whether only GMs see its figures",
    )
    @app_commands.autocomplete(name=_any_counter)
    async def change(
        self,
        interaction: Interaction,
        name: str,
        add: Range[int, 1, 9999] | None = None,
        remove: Range[int, 1, 9999] | None = None,
        set_to: Range[int, 0, 9999] | None = None,
        hidden: bool | None = None,
    ) -> None:
        moves = (add, remove, set_to) != (None, None, None)
        adjustment = strain.adjustment(add, remove, set_to, "") if moves else None
        await announce_or(interaction, counter_change, keeping.change, name, adjustment, hidden)

    @group.command(description="GM: remove a counter, or a whole group")
    @app_commands.describe(name="The counter or group to remove")
    @app_commands.autocomplete(name=_any_counter_or_group)
    async def remove(self, interaction: Interaction, name: str) -> None:
        await announce_or(interaction, counter_change, keeping.remove, name)
