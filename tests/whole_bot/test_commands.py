"""The command tree is a public interface, and its manual is made from it."""

import re
from pathlib import Path

import pytest

from bot.client import CARDS, CLICKS
from bot.core.messages import MessageKind
from cogs.help import TOPICS
from cogs.ui.routes import Route
from tests.support import first_evening
from tests.support.table import text
from tools.manual import MANUAL, leaves, on_messages, render

RELEASED = """
digits challenge attacker rating [defender] [npc] [stakes] [damage] [deadline]
digits call rating [player] [npc] [defend] [choose_target] [damage] [stakes] [deadline]
digits points [add] [remove] [set] [character] [reason] [party]
digits odds
digits fight rating [enemy_rating] [stakes] [deadline]
digits throw [stakes] [npc] [defend]
wid test attribute [hits_needed] [expertise] [item] [second_item] [harmless] [reason] [character]
wid assist player [character]
wid call [attribute] [player] [hits_needed] [harmless] [reason] [deadline] [danger]
wid strain [add] [remove] [set] [character] [reason] [party]
wid wound add text [character]
wid wound remove wound [character]
wid amend number [attribute] [hits_needed] [expertise] [item_count] [harmless]
wid odds [attribute] [hits_needed] [character]
character create name [best] [worst] [expertise] [item] [second_item] [player] [points] [damage] [companion]
character edit [character] [name] [best] [worst] [expertise] [item] [second_item] [player] [points] [damage] [companion]
character show [character] [private]
character list [player]
character use character [everywhere]
character delete character
character export
character import file
waiting
game void number
game log [character] [file] [whole_game]
game stats [character] [public]
game settings [gm_role] [remind_after] [deadline] [strain_alert] [reset] [language]
game start name [place]
game edit [name] [add_place] [remove_place] [add_gm] [remove_gm] [remove_player]
game status [public]
game pause [duration]
game away [duration]
game excuse player [number]
game end
counter add name [total] [damage] [count] [hidden] [rating] [attack_rating] [note]
counter change name [add] [remove] [set] [hidden] [total] [damage] [rating] [attack_rating] [note] [rename]
counter remove name
game notifications dms
game forget
help [topic]
quick digits rating [opponent] [defend] [stakes] [secret]
quick wid rank [player] [hits_needed] [expertise] [item_count] [assisted] [harmless] [reason] [secret]
"""  # noqa: E501


def usage(command):
    options = (
        each.display_name if each.required else f"[{each.display_name}]"
        for each in command.parameters
    )
    return " ".join([command.qualified_name, *options])


async def test_released_commands_keep_their_names_and_options(table):
    assert sorted(map(usage, leaves(table.env.bot))) == sorted(RELEASED.strip().splitlines())


async def test_every_command_and_option_is_described(table):
    for command in table.env.bot.tree.walk_commands():
        for described in (command, *getattr(command, "parameters", ())):
            assert 10 <= len(described.description) <= 100, (command.qualified_name, described.name)
            assert not described.description.endswith("…")


async def test_every_command_on_messages_is_guarded(table):
    (menu,) = on_messages(table.env.bot)
    assert menu.name == "Roll for this"
    table.env.bot.stopping = True
    post = await table.ann.send(table.channel, "I leap.")
    refusal = await table.refused(table.ann.context_menu(table.channel, menu.name, post))
    table.env.bot.stopping = False
    assert "restarting" in refusal


async def test_the_manual_matches_the_command_tree(table):
    assert MANUAL.read_text(encoding="utf-8") == render(table.env.bot), (
        "run `python -m tools.manual`"
    )


async def test_the_manuals_first_evening_is_what_the_bot_says(table):
    assert first_evening.PAGE.read_text(encoding="utf-8") == await first_evening.render(table), (
        "run `python -m tests.support.first_evening`, and see that the prose still fits"
    )


async def test_help_makes_every_command_tappable_and_each_topic_fits_a_phone(table):
    await table.restart()
    registered = {each["name"]: each["id"] for each in table.env.backend.commands[None].values()}
    linked = set()
    for topic in TOPICS:
        shown = await table.do(table.ann, "help", **{"topic": topic} if topic else {})
        assert not shown.embeds, "a phone may not open a command in an embed"
        said = text(shown)
        for name, command_id in re.findall(r"</(.+?):(\d+)>", said):
            assert registered[name.split()[0]] == command_id
            linked.add(name)
        assert len(re.sub(r":\d+>", "", said)) < 650
    assert linked == {command.qualified_name for command in leaves(table.env.bot)}


@pytest.mark.no_shortcuts
async def test_commands_are_registered_again_only_when_they_change(table, monkeypatch):
    def registrations():
        return sum(each.method == "PUT" for each in table.env.http_requests)

    await table.restart()
    assert registrations() == 1
    monkeypatch.setattr("cogs.digits.commands.Digits.group.description", "Something else")
    await table.restart()
    assert registrations() == 2
    table.env.backend.commands.clear()
    await table.restart()
    assert registrations() == 3


def test_every_kind_of_message_has_a_card_and_every_button_a_handler():
    assert (set(CARDS), set(CLICKS)) == (set(MessageKind), set(Route))


def test_links_between_docs_lead_somewhere():
    root = Path(__file__).parents[2]
    for page in (root / "README.md", *root.glob("docs/*.md"), root / "data/README.md"):
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
