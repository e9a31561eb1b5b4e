"""Players who act at random on what they can see, and never wait for an answer."""

from dataclasses import replace
from itertools import count

from tests.support.audit import cast, reading
from tests.support.standin import entities
from tests.support.standin.interactions import Answer

ATTRIBUTES = ("athleticism", "composure", "reasoning")
ANSWERS = ("Roll", "Assist", "Pass", *map(str.title, ATTRIBUTES))
NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gil", "Hal")
SCROLLBACK = 40
POINTS = 2000  # a sheet's: enough to last, since nobody heals
BY_HAND = 2  # what a GM takes off a counter or a sheet


class Party:
    """One server, with two named games of two places each and two places in its own game."""

    def __init__(self, standin, random):
        world = self._world = standin.world
        self._act, self._random = standin.players, random
        guild = world.add_guild()
        self.channels = [world.add_channel(guild) for _ in range(5)]
        self.channels.append(world.add_thread(self.channels[0]))
        self._games = {"Keep": self.channels[:1], "Marsh": self.channels[1:3]}
        self._forum = world.add_channel(guild)
        # Only a GM's prompts always alert their players, and each GM may have 25 open.
        self.gms = [world.add_user(f"GM {at}", permissions=entities.GM) for at in range(8)]
        self.players = [world.add_user(name, dms_open=name != "Hal") for name in NAMES]
        self._serial = count(1)  # no name is used twice, so a name is enough to audit by
        self._asked = []  # what may be answered with a form or a question, and whom to call
        self._moves = {
            self._challenge: 4,
            self._throw_on_card: 12,
            self._throw_by_dm: 12,
            self._test: 3,
            self._assist: 1,
            self._use_gear: 6,
            self._call: 3,
            self._answer_call: 10,
            self._digits_call: 4,
            self._fight: 2,
            self._attack_or_defend: 12,
            self._fight_on: 3,
            self._use_details: 2,
            self._face_a_danger: 4,
            self._apply: 2,
            self._seal: 3,
            self._rate: 3,
            self._add_counter: 1,
            self._change_counter: 1,
            self._remove_counter: 0.6,
            self._again_or_settle: 4,
            self._void: 2,
            self._resolve_or_cancel: 3,
            self._pause_or_resume: 1,
            self._go_away: 0.5,
            self._excuse: 1.5,
            self._start_game: 0.3,
            self._look: 1,
        }

    async def set_up(self):
        gm, home = self.gms[0], self.channels[3]
        sheet = {"best": "athleticism", "worst": "reasoning", "expertise": "Sailor", "item": "Rope"}
        for player in self.players:
            name = f"{player.name}wen"
            await self._act.slash(player, home, "character create", name=name, **sheet)
            figures = {"points": POINTS, "damage": cast.own_damage(name)}
            await self._act.slash(player, home, "character edit", character=name, **figures)
        for name, places in self._games.items():
            card, *_ = [
                (await self._act.slash(gm, place, "game start", name=name)).message
                for place in places
            ]
            for player in self.players:
                await self._act.slash(
                    player, card.channel, "character use", character=f"{player.name}wen"
                )
        for place in (self.channels[0], self.channels[1], home):
            await self._add_counter(place)
            for name in (cast.WRAITH, cast.LURKER):
                hidden = {"total": cast.HIDDEN_TOTAL, "damage": cast.own_damage(name)}
                await self._act.slash(gm, place, "counter add", name=name, hidden=True, **hidden)

    def move(self):
        self._answer_questions()
        [move] = self._random.choices(list(self._moves), list(self._moves.values()))
        if made := move(self._pick(self.channels)):
            self._asked.append(made)

    def _answer_questions(self):
        """Fill in each form that has come, and pick something in each private question."""
        asked, self._asked = self._asked, []
        for each in asked:
            if each.answer is Answer.MODAL:
                self._fill_in(each)
            elif private := [it for it in (*each.replies, *each.followups) if it.ephemeral]:
                if private[-1].controls and self._random.random() < 0.85:
                    self._asked.append(self._use_any_control(each.user, private[-1]))
            elif each.replies:
                if self._random.random() < 0.9:  # a private result or pad may follow the card
                    self._asked.append(each)
            elif not each.expired:
                self._asked.append(each)

    def _fill_in(self, form):
        """Only a form that calls a party, and never with the counter that nothing uses."""
        fields = [each["component"] for each in form.data["components"]]
        if fields[0]["custom_id"] == "party":
            return self._act.submit(form, *map(self._value_for, fields))
        return None

    def _value_for(self, field):
        match field["custom_id"]:
            case "party":
                return self._random.sample(self.players, self._random.randint(2, 4))
            case "quiet":
                return self._random.random() < 0.6
            case "acts":
                return self._pick(["both", "both", "both", "party", "enemies"])
            case "enemies":
                known = [each["value"] for each in field["options"] if each["label"] != cast.LURKER]
                return self._random.sample(known, min(len(known), 2))
        return []

    def _use_any_control(self, user, message):
        control = self._pick(message.controls)
        if "options" not in control:
            return self._act.press(user, message, control["custom_id"])
        return self._choose(user, message, control, self._pick(control["options"])["value"])

    def _choose(self, user, message, menu, option):
        # `choose` takes a message with one menu, and Details can have two.
        with_one_menu = replace(message, components=[{"components": [menu]}])
        made = self._act.choose(user, with_one_menu, option)
        made.source = message
        return made

    def _gm(self, channel, line, /, **options):
        return self._act.slash(self._pick(self.gms), channel, line, **options)

    def _challenge(self, channel):
        attacker, defender = self._random.sample([*self.players, self._world.bot], 2)
        sides = {"attacker": attacker, "defender": defender}
        if self._world.bot in sides.values():
            sides["npc"] = self._counter(channel)
        self._gm(channel, "digits challenge", rating=3, **sides)

    def _digits_call(self, channel):
        npc, defend = self._counter(channel).split()[0], self._random.random() < 0.4
        return self._gm(channel, "digits call", rating=4, npc=npc, defend=defend, deadline="2d")

    def _fight(self, channel):
        return self._gm(channel, "digits fight", rating=4, deadline="2d")

    def _attack_or_defend(self, _):
        cards = (card for each in self.channels for card in self._recent(each, "fight"))
        if card := self._pick([each for each in cards if "Random" in each.buttons][:2]):
            return self._act.click(self._called_on(card), card, self._number(card))
        return None

    def _fight_on(self, channel):
        if card := self._offering(channel, "End fight"):
            label = self._pick(["Next round"] * 4 + ["End fight"])
            for gm in self._random.sample(self.gms, 2):
                self._act.click(gm, card, label if label in card.buttons else "End fight")

    def _use_details(self, channel):
        """A GM then voids, excuses, disallows gear or aims an enemy, as the controls come."""
        if card := self._offering(channel, "Details"):
            return self._act.click(self._pick(self.gms), card, "Details")
        return None

    def _face_a_danger(self, channel):
        """See one round through, since few would otherwise get as far as Apply."""
        cards = (card for each in self.channels for card in self._recent(each, "call"))
        card = next((e for e in cards if "Roll" in e.buttons and "against" in e.text), None)
        if card is None:
            terms = {"attribute": "athleticism", "danger": self._counter(channel)}
            return self._gm(channel, "wid call", **terms)
        if "Success" in card.text:
            return self._act.click(self.gms[0], card, "Resolve now")
        return self._act.click(self._called_on(card), card, "Roll")

    def _apply(self, _):
        for card in (e for each in self.channels for e in self._recent(each, "summary")[-3:]):
            for label in (each for each in card.buttons if each.startswith("Apply")):
                for gm in self._random.sample(self.gms, 2):
                    self._act.click(gm, card, label)

    def _seal(self, channel):
        foe = {"npc": self._counter(channel), "defend": self._random.random() < 0.4}
        player = self._pick(self.players)
        return self._act.slash(player, channel, "digits throw", **self._pick([foe, foe, {}]))

    def _rate(self, channel):
        if card := self._pick([e for e in self._recent(channel, "sealed throw") if e.buttons]):
            for gm in self._random.sample(self.gms, 2):
                self._use_any_control(gm, card)

    def _throw_on_card(self, channel):
        if card := self._offering(channel, "Random"):
            return self._act.click(self._called_on(card), card, self._number(card))
        return None

    def _throw_by_dm(self, _):
        player = self._pick(self.players)
        if player.dm and (pad := self._offering(player.dm, "Random")):
            return self._act.click(player, pad, self._number(pad))
        return None

    def _test(self, channel):
        return self._act.slash(self._pick(self.players), channel, "wid test", **self._terms())

    def _assist(self, channel):
        helper, player = self._random.sample(self.players, 2)
        return self._act.slash(helper, channel, "wid assist", player=player)

    def _use_gear(self, channel):
        if card := self._pick([each for each in self._recent(channel, "result") if each.buttons]):
            headline = card.content.splitlines()[0]
            roller = next(each for each in self.players if f"{each.name}wen" in headline)
            self._use_any_control(roller, card)

    def _call(self, channel):
        terms = self._terms()
        if self._random.random() < 0.5:
            del terms["attribute"]
        if self._random.random() < 0.3:
            terms["danger"] = self._counter(channel)
        return self._gm(channel, "wid call", deadline="2d", **terms)

    def _answer_call(self, channel):
        if card := self._offering(channel, "Assist"):
            label = self._pick([each for each in card.buttons if each in ANSWERS])
            return self._act.click(self._called_on(card), card, label)
        return None

    def _add_counter(self, channel):
        name = f"Orc{next(self._serial)}"
        figures = {"total": 12, "damage": cast.own_damage(name), "count": self._pick([1, 3])}
        return self._gm(channel, "counter add", name=name, **figures)

    def _change_counter(self, channel):
        if (name := self._counter(channel)) != cast.WRAITH:
            self._gm(channel, "counter change", name=name, remove=BY_HAND)

    def _remove_counter(self, channel):
        """Mostly the oldest, to keep a game under its limit."""
        if names := self._counters(channel):
            self._gm(channel, "counter remove", name=self._pick(names[:4]).split()[0])

    def _again_or_settle(self, channel):
        label = self._pick(["Again", "Again", "Settle"])
        summaries = [each for each in self._recent(channel, "summary") if label in each.buttons]
        if card := self._pick(summaries):
            for gm in self._random.sample(self.gms, 2):
                self._act.click(gm, card, label)

    def _void(self, channel):
        if card := self._pick(self._recent(channel, "result") + self._recent(channel, "reveal")):
            self._gm(channel, "game void", number=reading.number(card.content))

    def _resolve_or_cancel(self, channel):
        label = self._pick(["Resolve now"] * 4 + ["Cancel"])
        if card := self._offering(channel, label):
            self._act.click(self.gms[0], card, label)

    def _pause_or_resume(self, channel):
        if card := self._offering(channel, "Resume"):
            self._act.click(self.gms[0], card, "Resume")
        else:
            self._gm(channel, "game pause", duration=self._pick(["2d", "2d", "off"]))

    def _go_away(self, channel):
        self._act.slash(self._pick(self.players), channel, "game away")

    def _excuse(self, channel):
        if card := self._offering(channel, "Cancel"):
            which = {"number": reading.number(card.content)} if self._random.random() < 0.7 else {}
            self._gm(channel, "game excuse", player=self._called_on(card), **which)

    def _start_game(self, _):
        post = self._world.add_thread(self._forum)
        self._gm(post, "game start", name=f"Tale {next(self._serial)}")

    def _look(self, channel):
        if self._random.random() < 0.5:
            self._gm(channel, "game status", public=True)
        else:
            self._act.slash(
                self._pick(self.players), channel, self._pick(["game status", "game log"])
            )

    def _pick(self, choices):
        return self._random.choice(choices) if choices else None

    def _number(self, pad):
        labels = [*map(str, range(1, 11)), "Random", "Random", "Pass", "Pass", "Something else"]
        return self._pick([each for each in labels if each in pad.buttons])

    def _terms(self):
        return {"attribute": self._pick(ATTRIBUTES), "hits_needed": self._random.randint(1, 3)}

    def _offering(self, channel, label):
        return self._pick(
            [each for each in channel.messages[-SCROLLBACK:] if label in each.buttons]
        )

    def _recent(self, channel, kind):
        return [each for each in channel.messages[-SCROLLBACK:] if reading.kind(each) == kind]

    def _called_on(self, card):
        """Someone whom a card waits on or, failing that, names."""
        ids = reading.waits_on(card.text) or reading.mentioned(card.text)
        return self._pick([each for each in self.players if each.id in ids] or self.players)

    def _counters(self, channel):
        """Those that were announced here and have not been removed, oldest first."""
        said = [each.content for each in channel.messages if reading.kind(each) == "counter"]
        removed = {name for text in said if "removed" in text for name in reading.named(text)}
        names = dict.fromkeys(name for text in said for name in reading.named(text))
        return [name for name in names if name not in removed]

    def _counter(self, channel):
        return self._pick([*self._counters(channel)[-4:], cast.WRAITH])
