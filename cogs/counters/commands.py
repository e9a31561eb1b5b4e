"""/counter"""

from discord import app_commands
from discord.app_commands import Range

from bot.game.characters import strain
from bot.game.counters import counter as counters
from bot.game.counters import keeping, kinds
from cogs.counters.cards import counter_change
from cogs.ui.acting import announce_or, play
from cogs.ui.base import Interaction, TableCog
from cogs.ui.guard import suggests

_TRAITS = {
    "damage": "The damage that its attacks deal. 0 for none",
    "rating": "The rating of attacks on it in a fight. 0 for the fight's own",
    "attack_rating": "The rating of its attacks in a fight. 0 for the fight's own",
    "note": "A line shown beside it, such as prone. A hyphen (-) clears it",
}


@suggests
async def _kinds(interaction: Interaction, typed: str) -> list[str]:
    return await play(interaction, kinds.suggest, typed)


@suggests
async def _any_counter_or_group(interaction: Interaction, typed: str) -> list[str]:
    return await play(interaction, counters.suggest, typed, groups=True, fallen=True)


class Counters(TableCog):
    group = app_commands.Group(
        name="counter", description="GM: an enemy's hit points, or a Danger's hits"
    )

    @group.command(description="GM: add a counter, or a numbered group of them")
    @app_commands.describe(
        name="What it counts, such as Ogre. A standing group's name adds to that group",
        total="The figure that it starts at. What you leave out is as it was last time",
        count="How many: 3 makes Goblin 1 to Goblin 3",
        hidden="Only GMs see its figures",
        **_TRAITS,
    )
    @app_commands.autocomplete(name=_kinds)
    async def add(
        self,
        interaction: Interaction,
        name: str,
        total: Range[int, 1, 9999] | None = None,
        damage: Range[int, 0, 999] | None = None,
        count: Range[int, 1, 12] = 1,
        hidden: bool | None = None,
        rating: Range[int, 0, 5] | None = None,
        attack_rating: Range[int, 0, 5] | None = None,
        note: str | None = None,
    ) -> None:
        plan = keeping.Plan(name, total, damage, count, hidden, rating, attack_rating, note)
        await announce_or(interaction, counter_change, keeping.add, plan)

    @group.command(description="GM: move, edit, hide or show a counter, or a whole group")
    @app_commands.rename(set_to="set")
    @app_commands.describe(
        name="The counter or group to change",
        add="How much to add. It never passes its total",
        remove="How much to remove. It never goes below 0",
        set_to="The new figure",
        hidden="Whether only GMs see its figures",
        total="Its new total. A figure above that comes down to it",
        rename="Its new name",
        **_TRAITS,
    )
    @app_commands.autocomplete(name=_any_counter_or_group)
    async def change(
        self,
        interaction: Interaction,
        name: str,
        add: Range[int, 1, 9999] | None = None,
        remove: Range[int, 1, 9999] | None = None,
        set_to: Range[int, 0, 9999] | None = None,
        hidden: bool | None = None,
        total: Range[int, 1, 9999] | None = None,
        damage: Range[int, 0, 999] | None = None,
        rating: Range[int, 0, 5] | None = None,
        attack_rating: Range[int, 0, 5] | None = None,
        note: str | None = None,
        rename: str | None = None,
    ) -> None:
        moves = (add, remove, set_to) != (None, None, None)
        adjustment = strain.adjustment(add, remove, set_to, "") if moves else None
        edit = keeping.Edit(total, damage, rating, attack_rating, note, rename)
        await announce_or(
            interaction, counter_change, keeping.change, name, adjustment, hidden, edit
        )

    @group.command(description="GM: remove a counter, or a whole group")
    @app_commands.describe(name="The counter or group to remove")
    @app_commands.autocomplete(name=_any_counter_or_group)
    async def remove(self, interaction: Interaction, name: str) -> None:
        await announce_or(interaction, counter_change, keeping.remove, name)
