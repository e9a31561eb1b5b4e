"""/counter, and what is said when a counter is added, changed or removed."""

from collections.abc import Iterator, Sequence

from discord import app_commands
from discord.app_commands import Range

from bot.characters import adjusting
from bot.core.messages import MessageKind
from bot.counters import counters, editing, remembered
from bot.counters.counters import State, numbered
from bot.counters.editing import CounterChange
from bot.delivery.cards import Card, Cards
from bot.delivery.message import Message
from bot.digits.fight_opening import add_enemies
from bot.i18n import tr, tr_count
from cogs.ui import words
from cogs.ui.acting import act
from cogs.ui.base import Feature, Interaction, TableCog
from cogs.ui.figures import moved, noted, traits
from cogs.ui.guard import suggests
from cogs.ui.words import bold, escape, labelled, lines, mention

_TRAITS = {
    "damage": "The damage that its attacks deal. 0 for none",
    "rating": "The rating of attacks on it in a fight. 0 for the fight's own",
    "attack_rating": "The rating of its attacks in a fight. 0 for the fight's own",
    "note": "A line shown beside it, such as prone. A hyphen (-) clears it",
}


def counter_change(facts: CounterChange) -> Message:
    """The table's announcement or, for a hidden counter, the GM's private answer."""
    names, states = facts["names"], facts["states"]
    by = tr("By {person}", person=mention(facts["by_id"]))
    if facts["what"] == "removed":
        name = _label(names)
        said = [tr_count("{name} is removed.", "{name} are removed.", len(names), name=name)]
    elif facts["what"] == "added":
        said, by = [_added(names, states[0][1])], ""
    else:
        said = words.fitted(list(_changed(states)), words.CONTENT_LIMIT)
    footer = tr("Hidden: only GMs see this") if facts["hidden"] else by
    return Message(lines(f"🎯 {lines(*said)}", footer and f"-# {footer}"))


def _label(names: Sequence[str]) -> str:
    """Such as "Goblin 1 to Goblin 3" or, with gaps, "Goblin 1, 3, 4"."""
    first, *rest = names
    numbers = [numbered(each)[1] for each in names]
    if rest and numbers == list(range(numbers[0], numbers[0] + len(names))):
        return tr("{first} to {last}", first=bold(first), last=bold(rest[-1]))
    return bold(", ".join([first, *map(str, numbers[1:])]))


def _added(names: Sequence[str], state: State) -> str:
    figures = f"{state['points']}/{state['total']}"
    figures = tr("{figures} each", figures=figures) if len(names) > 1 else figures
    described = ", ".join([figures, *traits(state)])
    return noted(labelled(_label(names), described), state["note"])


def _changed(states: Sequence[tuple[State, State]]) -> Iterator[str]:
    """A line for a new name, and one for each different thing that happened."""
    if renamed := [(was["name"], now["name"]) for was, now in states if was["name"] != now["name"]]:
        old, new = map(_label, zip(*renamed, strict=True))
        yield tr_count(
            "{old} is now {new}.", "{old} are now {new}.", len(renamed), old=old, new=new
        )
    alike: dict[str, list[str]] = {}
    for was, now in states:
        if was == now or was | {"name": now["name"]} != now:
            alike.setdefault(_difference(was, now), []).append(now["name"])
    yield from (labelled(_label(names), said) for said, names in alike.items())


def _difference(was: State, now: State) -> str:
    """Such as "4/4 → 2/4, damage 2 → 3". If it was only hidden or shown, all that it is."""
    figures = moved((was["points"], was["total"]), (now["points"], now["total"]))
    said = ", ".join([figures, *(traits(now) if was == now else traits(now, was))])
    if was["note"] == now["note"]:
        return noted(said, now["note"])
    before, after = (escape(each["note"]) or tr("no note") for each in (was, now))
    return f"{said} ({before} → {after})"


def _in_the_fight(added: tuple[CounterChange, bool | None]) -> Message | None:
    joins = tr("They join this channel's fight at its next round.")
    waits = tr("They are not in this channel's fight. Change… on its summary brings them in.")
    return None if added[1] is None else Message(joins if added[1] else waits)


def _hidden_addition(added: tuple[CounterChange, bool | None]) -> Message:
    note = _in_the_fight(added)
    return Message(lines(counter_change(added[0]).content, note.content if note else ""))


CARDS: Cards = {MessageKind.COUNTER: Card(counter_change)}


@suggests
async def _kinds(interaction: Interaction, typed: str) -> list[str]:
    return await act(interaction, remembered.suggest, typed).run()


@suggests
async def _any_counter_or_group(interaction: Interaction, typed: str) -> list[str]:
    return await act(interaction, counters.suggest, typed, groups=True, fallen=True).run()


class Counters(TableCog):
    group = app_commands.Group(
        name="counter", description="GM: an enemy's hit points, or a Danger's hits"
    )

    @group.command(description="GM: add an enemy or a Danger, or a numbered group of them")
    @app_commands.describe(
        name="Such as Ogre or Flood. The name of a group that is still up adds to that group",
        total="Its hit points, or a Danger's hits. What you leave out is as it was last time",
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
        plan = editing.Plan(name, total, damage, count, hidden, rating, attack_rating, note)
        await act(interaction, add_enemies, plan).post(
            otherwise=_hidden_addition, then=_in_the_fight
        )

    @group.command(
        description="GM: heal, hurt, edit, hide or show an enemy, a Danger or a whole group"
    )
    @app_commands.rename(set_to="set")
    @app_commands.describe(
        name="The enemy, Danger or group to change",
        add="How much to add. It never passes its total",
        remove="How much to remove. It never goes below 0",
        set_to="The hit points, or a Danger's hits, that it now has left",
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
        adjustment = adjusting.adjustment(add, remove, set_to, "") if moves else None
        edit = editing.Edit(total, damage, rating, attack_rating, note, rename)
        await act(interaction, editing.change, name, adjustment, hidden, edit).post(
            otherwise=counter_change
        )

    @group.command(description="GM: remove an enemy, a Danger or a whole group")
    @app_commands.describe(name="The enemy, Danger or group to remove")
    @app_commands.autocomplete(name=_any_counter_or_group)
    async def remove(self, interaction: Interaction, name: str) -> None:
        await act(interaction, editing.remove, name).post(otherwise=counter_change)


FEATURE = Feature([Counters], CARDS, {})
