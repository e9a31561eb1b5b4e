"""Whatever people do, in any order, across restarts and passing time, these hold."""

import asyncio
import re
from collections import Counter
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.table import DAY, HOUR, controls, number_of, seated, text

NAMES = {"ann": "Mara", "bob": "Bo", "cat": "Cy"}

players = st.sampled_from(list(NAMES))
people = st.sampled_from(["gm", *NAMES])
attributes = st.sampled_from(["athleticism", "composure"])
deadlines = st.sampled_from(["1h", "2d", "off"])
choices = st.integers(0, 10_000)


class Game(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.runner, self.stack = asyncio.Runner(), AsyncExitStack()
        folder = Path(self.stack.enter_context(TemporaryDirectory()))
        self.table = self.run(self.stack.enter_async_context(seated(folder / "games.db")))
        for player, name in NAMES.items():
            gear = {"expertise": "Maps", "item": "Rope", "second_item": "Knife"}
            self.run(self.table.create(self.person(player), name, **gear))
        self.dice = {}
        self.buttons = {}  # every one ever shown, by custom_id

    def teardown(self):
        self.run(self.stack.aclose())
        self.runner.close()

    def run(self, coroutine):
        return self.runner.run(coroutine)

    def person(self, name):
        return getattr(self.table, name)

    def do(self, who, command, **options):
        return self.run(self.table.do(self.person(who), command, **options))

    def pick(self, things, choice):
        return things[choice % len(things)]

    def numbered(self):
        """Mostly the latest tests, so that corrections pile up on one sheet."""
        latest = self.table.query("SELECT number FROM tests ORDER BY number DESC LIMIT 3")
        prompts = self.table.query("SELECT number FROM prompts ORDER BY number DESC LIMIT 1")
        return [number for (number,) in latest + prompts]

    def awaited(self):
        return self.table.query(
            """SELECT number, kind, player_id FROM prompts JOIN seats ON prompt_id = id
               WHERE state = 'awaited' ORDER BY number, position"""
        )

    def about(self, number, messages):
        return [each for each in messages if each.content.startswith(f"**#{number}** ")]

    @rule(
        by=people, attacker=players, defender=st.sampled_from([*NAMES, "bot"]), deadline=deadlines
    )
    def challenge(self, by, attacker, defender, deadline):
        sides = {"attacker": self.person(attacker), "defender": self.person(defender)}
        self.do(by, "digits challenge", rating=3, deadline=deadline, **sides)

    @rule(
        by=people,
        party=st.lists(players, min_size=1, unique=True),
        attribute=attributes,
        deadline=deadlines,
    )
    def call(self, by, party, attribute, deadline):
        called = map(self.person, party)
        self.run(
            self.table.call(*called, by=self.person(by), attribute=attribute, deadline=deadline)
        )

    @rule(who=players, attribute=attributes, expertise=st.booleans(), harmless=st.booleans())
    def roll(self, who, **options):
        self.do(who, "wid test", **options)

    @initialize(helpers=st.lists(players, min_size=3, max_size=3))
    def ann_rolls_with_help(self, helpers):
        for helper in helpers:
            self.assist(helper, "ann")
            self.roll("ann", attribute="athleticism", hits_needed=3)

    @rule(who=players, whom=players)
    def assist(self, who, whom):
        self.do(who, "wid assist", player=self.person(whom))

    @rule(who=players, how=st.sampled_from(["add", "remove", "set"]), amount=st.integers(1, 4))
    def change_strain(self, who, how, amount):
        self.do(who, "wid strain", **{how: amount})

    @precondition(lambda self: self.awaited())
    @rule(choice=choices, throw=st.integers(1, 10), by_dm=st.booleans())
    def answer(self, choice, throw, by_dm):
        number, kind, player_id = self.pick(self.awaited(), choice)
        who = next(each for each in map(self.person, NAMES) if each.id == player_id)
        pads = self.about(number, self.table.dms(who)) if by_dm else []
        card = (pads or self.about(number, self.table.messages()))[0]
        self.run(self.table.tap(who, card, "Roll" if kind == "call" else str(throw)))

    @precondition(lambda self: self.buttons)
    @rule(
        kind=st.sampled_from(["wid:gear", "wid:", "game:", "digits:"]),
        choice=choices,
        everyone=st.permutations(["gm", *NAMES]),
    )
    def everyone_taps_any_button_however_old(self, kind, choice, everyone):
        ids = [each for each in self.buttons if each.startswith(kind)] or list(self.buttons)
        custom_id = self.pick(ids, choice)
        clicks = [(self.person(who), custom_id) for who in everyone]
        self.run(self.table.at_once(self.buttons[custom_id], *clicks, *clicks))

    @precondition(lambda self: self.numbered())
    @rule(
        choice=choices,
        hits_needed=st.integers(1, 3),
        item_count=st.integers(0, 2),
        harmless=st.booleans(),
    )
    def amend(self, choice, **terms):
        self.do("gm", "wid amend", number=self.pick(self.numbered(), choice), **terms)

    @precondition(lambda self: self.numbered())
    @rule(choice=choices)
    def void(self, choice):
        self.do("gm", "game void", number=self.pick(self.numbered(), choice))

    @rule(who=players, whom=players)
    def hand_over(self, who, whom):
        self.do("gm", "character edit", character=NAMES[who], player=self.person(whom))

    @rule(who=players)
    def delete_or_make_again(self, who):
        question = self.do("gm", "character delete", character=NAMES[who])
        if question.components:
            self.run(self.table.tap(self.table.gm, question, "Delete"))
        else:
            self.run(self.table.create(self.person(who), NAMES[who], item="Rope"))

    @rule(down_for=st.sampled_from([0, 3 * DAY]))
    def restart(self, down_for):
        self.run(self.table.restart(down_for=down_for))

    @rule(seconds=st.sampled_from([HOUR // 2, HOUR, DAY]))
    def time_passes(self, seconds):
        self.run(self.table.wait(seconds))

    @invariant()
    def buttons_are_remembered(self):
        for message in self.table.messages():
            self.buttons |= {each["custom_id"]: message for each in controls(message)}

    @invariant()
    def each_sheet_equals_its_ledger_and_is_what_the_cards_add_up_to(self):
        shown = {
            number_of(card): 0
            if "~~" in card.content
            else int(re.search(r"(\d+|no) strain", card.content)[1].replace("no", "0"))
            for card in self.table.saying("🎲")
        }
        void = {number for (number,) in self.table.query("SELECT number FROM tests WHERE void")}
        for character_id, strain in self.table.query("SELECT id, strain FROM characters"):
            entries = self.table.query(
                """SELECT cause, operation, amount, number, delta FROM ledger
                   WHERE character_id = ? ORDER BY id""",
                character_id,
            )
            expected = 0
            for cause, operation, amount, number, _ in entries:
                if cause == "by hand":
                    expected = {
                        "add": expected + amount,
                        "remove": max(0, expected - amount),
                        "set": amount,
                    }[operation]
                elif cause in ("test", "assist") and number not in void:
                    expected += shown[number] if cause == "test" else 1
            assert strain == sum(entry[-1] for entry in entries) == expected >= 0

    @invariant()
    def a_helper_pays_once_per_roll(self):
        paid = self.table.query(
            "SELECT number, character_id, amount FROM ledger WHERE cause = 'assist'"
        )
        helped = self.table.query(
            "SELECT number, helper_character_id, 1 FROM tests WHERE helper_character_id IS NOT NULL"
        )
        assert sorted(paid) == sorted(helped)

    @invariant()
    def stored_dice_never_change(self):
        stored = dict(self.table.query("SELECT number, dice FROM tests"))
        assert self.dice.items() <= stored.items()
        self.dice = stored

    @invariant()
    def each_prompt_ends_once_and_by_its_deadline(self):
        said = [text(each) for each in self.table.messages()]
        reopened = Counter(
            int(number) for each in said for number in re.findall(r"#(\d+) wants this roll", each)
        )
        now = self.table.env.now().timestamp()
        for number, status, deadline in self.table.query(
            "SELECT number, status, deadline_at FROM prompts"
        ):
            endings = [
                each
                for each in said
                if re.match(rf"#{number} .*( wins|all are in|cancelled this)", each)
            ]
            ended = status != "open"
            # Only a GM's void, which reopens a place in a call, lets it end again.
            assert ended <= len(endings) <= ended + reopened[number]
            assert ended or deadline is None or deadline > now

    @invariant()
    def no_throw_is_visible_before_its_reveal(self):
        unrevealed = self.table.query(
            "SELECT number FROM prompts WHERE status IN ('open', 'cancelled')"
        )
        dms = [each for player in NAMES for each in self.table.dms(self.person(player))]
        for (number,) in unrevealed:
            for message in self.about(number, [*self.table.messages(), *dms]):
                others = text(message).replace("You threw", "") if message in dms else text(message)
                assert not re.search(r"(threw|attack|defence) \d", others)
                assert not message.attachments


Game.TestCase.settings = settings(
    max_examples=12,
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
TestGame = Game.TestCase
