"""Writes docs/commands.md from the command tree: `python -m tools.manual`."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from discord import AppCommandOptionType, AppCommandType, app_commands

from tests.support.table import seated

MANUAL = Path(__file__).parent.parent / "docs" / "commands.md"

HEADING = """# Commands

Made from the bot's command tree by `python -m tools.manual`; a test fails if the two differ.
Options in [brackets] are optional. The [players'](players.md) and [GMs'](gms.md) pages put the
commands to use.
"""

TAKES = {
    AppCommandOptionType.channel: "a thread, channel, forum or category",
    AppCommandOptionType.string: "text",
    AppCommandOptionType.integer: "a number",
    AppCommandOptionType.boolean: "True or False",
    AppCommandOptionType.user: "a member",
    AppCommandOptionType.role: "a role",
    AppCommandOptionType.attachment: "a file",
}


def leaves(bot):
    commands = (each for each in bot.tree.walk_commands() if isinstance(each, app_commands.Command))
    return sorted(commands, key=lambda command: command.qualified_name)


def on_messages(bot):
    return bot.tree.get_commands(type=AppCommandType.message)


def render(bot):
    menus = (f"## {each.name}\n\nOn a message, under Apps.\n" for each in on_messages(bot))
    return "\n".join([HEADING, *map(_section, leaves(bot)), *menus])


def _section(command):
    lines = [f"## /{command.qualified_name}", "", f"{command.description}.", ""]
    if command.parameters:
        lines += [
            "| Option | Takes | Meaning |",
            "|---|---|---|",
            *map(_row, command.parameters),
            "",
        ]
    return "\n".join(lines)


def _row(option):
    name = option.display_name if option.required else f"[{option.display_name}]"
    if option.choices:
        takes = ", ".join(str(choice.value) for choice in option.choices)
    elif option.max_value:
        takes = f"{option.min_value} to {option.max_value}"
    else:
        takes = TAKES[option.type]
    return f"| `{name}` | {takes} | {option.description} |"


async def main():
    with TemporaryDirectory() as folder:
        async with seated(Path(folder) / "games.db") as table:
            MANUAL.write_text(render(table.env.bot), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(main())
