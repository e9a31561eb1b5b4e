"""Moves of several steps, which taps at random would seldom see through.

An errand is a generator. It yields each interaction, is resumed once that has been answered, and
returns whether it did what it is named for. One whose answer never comes is dropped.
"""

import time
from collections import Counter
from itertools import pairwise

from tests.support.audit import cast, fight_lines, reading
from tests.support.standin.interactions import Answer
from tools.soak.party import BY_HAND, POINTS, Party

ERRAND_CHANCE = 0.12  # of beginning one, at each move
AT_ONCE = 3  # when catching up
PATIENCE = 6  # seconds


class GivenUp(Exception):
    """What an errand needs is not on show, as when someone else has just ended the round."""


class PurposefulParty(Party):
    def __init__(self, standin, random):
        super().__init__(standin, random)
        self._places = [place for places in self._games.values() for place in places]
        self._errands = {
            "companions made": self._make_a_companion,
            "companions handed over": self._hand_a_companion_over,
            "companions deleted": self._delete_a_companion,
            "companions excused": self._excuse_a_companion,
            "attacks beside a companion": self._attack_beside_a_companion,
            "tries at something else": self._try_something_else,
            "amendments of one": lambda: self._amend_an_attack(widely=False),
            "amendments of a round": lambda: self._amend_an_attack(widely=True),
            "amendments of an old round": self._amend_an_old_round,
            "points changed in Details": self._hurt,
            "players added": self._add_a_player,
            "marked away": self._mark_away,
            "back by a tap": self._come_back,
        }
        self._under_way = []  # each one's name, its steps, and the interaction that it waits on
        self.done = Counter()

    async def set_up(self):
        await super().set_up()
        for places in self._games.values():
            for player in self.players[::2]:
                await self._create_a_companion(player, places[0])

    @property
    def undone(self):
        return [each for each in self._errands if not self.done[each]]

    def move(self):
        super().move()
        self._go_on()
        if self._random.random() < ERRAND_CHANCE:
            self._begin(min(self._random.sample(list(self._errands), 3), key=self.done.__getitem__))

    def catch_up(self):
        """Run only the errands that have yet to succeed."""
        self._go_on()
        idle = [each for each in self.undone if all(each != it[0] for it in self._under_way)]
        if idle and len(self._under_way) < AT_ONCE:
            self._begin(self._pick(idle))

    def _begin(self, name):
        self._step(name, self._errands[name]())

    def _go_on(self):
        under_way, self._under_way = self._under_way, []
        for name, steps, last in under_way:
            if last.replies or last.answer is Answer.MODAL:
                self._step(name, steps, last)
            elif time.perf_counter() - last.sent_at < PATIENCE:
                self._under_way.append((name, steps, last))

    def _step(self, name, steps, answered=None):
        try:
            self._under_way.append((name, steps, steps.send(answered)))
        except StopIteration as end:
            self.done[name] += bool(end.value)
        except GivenUp:
            pass

    # Companions

    def _create_a_companion(self, player, channel):
        name = f"Wolf{next(self._serial)}"
        sheet = {"name": name, "points": POINTS, "damage": cast.own_damage(name)}
        return self._act.slash(player, channel, "character create", companion=True, **sheet)

    def _make_a_companion(self):
        made = yield self._create_a_companion(self._pick(self.players), self._pick(self._places))
        return not made.replies[-1].ephemeral

    def _a_companion(self):
        """An open round's card, and the name of a companion on it."""
        card = yield from self._open_round()
        if names := [each.name for each in fight_lines.fighters(card.text) if each.mark == "🐾"]:
            return card, self._pick(names)
        yield self._create_a_companion(self._called_on(card), card.channel)
        yield self._tap(self.gms[0], card, "Resolve now")
        raise GivenUp

    def _hand_a_companion_over(self):
        card, name = yield from self._a_companion()
        player = self._pick(self.players)
        said = yield self._gm(card.channel, "character edit", character=name, player=player)
        return not said.replies[-1].ephemeral

    def _delete_a_companion(self):
        card, name = yield from self._a_companion()
        asked = yield self._gm(card.channel, "character delete", character=name)
        said = yield self._tap(asked.user, asked.replies[-1], "Delete")
        return any(each.attachments for each in (*said.replies, *said.followups))

    def _excuse_a_companion(self):
        card, name = yield from self._a_companion()
        shown = yield from self._details(card, name)
        return _worked((yield self._tap(shown.user, shown.replies[-1], "Excuse")))

    # Attacks

    def _open_round(self):
        """The card of an open round in a named game, in which the party attacks."""
        cards = (card for each in self._places for card in self._recent(each, "fight"))
        if card := self._pick([each for each in cards if "Pass" in each.buttons]):
            return card
        channel = self._pick(self._places)
        if summary := self._offering(channel, "Next round"):
            said = yield self._tap(self.gms[0], summary, "Next round")
            if said.replies[-1].ephemeral:  # all of its party are away
                yield self._tap(self.gms[0], summary, "End fight")
        elif form := (yield from self._opened(self._fight(channel))):
            yield self._fill_in(form) or self._add_counter(channel)
        elif card := self._offering(channel, "Resolve now"):
            yield self._tap(self.gms[0], card, "Resolve now")
        raise GivenUp

    def _yet_to_attack(self, card):
        lines = card.text.splitlines()
        due = [a for a, b in pairwise(lines) if b.startswith("-# to attack ")]
        found = [each for each in self.players if any(f"{each.name}wen" in it for it in due)]
        if not found:
            yield self._tap(self.gms[0], card, "Resolve now")
            raise GivenUp
        return self._pick(found)

    def _attack(self):
        """Returns the round's card, and the player who attacked."""
        card = yield from self._open_round()
        player = yield from self._yet_to_attack(card)
        yield self._tap(player, card, str(self._random.randint(1, 10)))
        return card, player

    def _attack_beside_a_companion(self):
        card, _ = yield from self._attack()
        return any(each.mark == "🐾" and each.results for each in fight_lines.fighters(card.text))

    def _try_something_else(self):
        card = yield from self._open_round()
        player = yield from self._yet_to_attack(card)
        yield self._tap(player, card, "Something else")
        yield self._tap(player, card, "5")
        return "Something else: " in card.text

    # Details

    def _details(self, card, name):
        """Open a GM's Details at a fighter, and at one of their results."""
        shown = yield self._tap(self._pick(self.gms), card, "Details")
        for placeholder, word in (("Choose a player", name), ("Choose a result", "#")):
            message = shown.replies[-1]
            for menu in (e for e in message.controls if e.get("placeholder") == placeholder):
                values = [each["value"] for each in menu["options"] if word in each["label"]]
                if not values:
                    raise GivenUp
                shown = yield self._choose(shown.user, message, menu, self._pick(values))
        return shown

    def _form(self, card, name, label):
        shown = yield from self._details(card, name)
        form = yield from self._opened(self._tap(shown.user, shown.replies[-1], label))
        if not form:
            raise GivenUp
        return form

    def _opened(self, asking):
        """The form, or None if that was refused. A busy bot puts it behind a button."""
        asked = yield asking
        if asked.answer is not Answer.MODAL and len(buttons := asked.replies[-1].buttons) == 1:
            asked = yield self._tap(asked.user, asked.replies[-1], *buttons)
        return asked if asked.answer is Answer.MODAL else None

    def _amend(self, card, name, *, widely):
        form = yield from self._form(card, name, "Amend…")
        ratings = form.data["components"][0]["component"]["options"]
        rating = self._pick([each["value"] for each in ratings if not each.get("default")])
        return _worked((yield self._act.submit(form, rating, widely)))

    def _amend_an_attack(self, *, widely):
        card, player = yield from self._attack()
        return (yield from self._amend(card, f"{player.name}wen", widely=widely))

    def _amend_an_old_round(self):
        summaries = (card for each in self._places for card in self._recent(each, "summary"))
        old = [
            (card, fighter.name)
            for card in summaries
            for fighter in fight_lines.fighters(card.text)
            if list(card.buttons) == ["Details"] and fighter.name and fighter.results
        ]
        if old:
            return (yield from self._amend(*self._pick(old), widely=self._random.random() < 0.5))
        channel = self._pick(self._places)
        for label in ("Resolve now", "Next round"):
            if card := self._offering(channel, label):
                yield self._tap(self.gms[0], card, label)
        return False

    def _hurt(self):
        card = yield from self._open_round()
        form = yield from self._form(card, "", "Points…")
        return _worked((yield self._act.submit(form, "remove", str(BY_HAND))))

    def _add_a_player(self):
        card = yield from self._open_round()
        missing = [each for each in self.players if f"{each.name}wen" not in card.text]
        form = yield from self._form(card, "", "Add players")
        return _worked((yield self._act.submit(form, [self._pick(missing or self.players)])))

    def _mark_away(self):
        """Returns the round's card and the player, if it worked."""
        card = yield from self._open_round()
        player = yield from self._yet_to_attack(card)
        shown = yield from self._details(card, f"{player.name}wen")
        marked = yield self._tap(shown.user, shown.replies[-1], "Mark away")
        return (card, player) if _worked(marked) else None

    def _come_back(self):
        if not (marked := (yield from self._mark_away())):
            return False
        card, player = marked
        said = yield self._tap(player, card, "5")
        return not said.replies[-1].ephemeral or reading.kind(said.replies[-1]) == "fight pad"

    def _tap(self, user, message, label):
        if label not in message.buttons:
            raise GivenUp
        return self._act.click(user, message, label)


def _worked(in_details):
    """A refusal is put above the number that Details opens with."""
    return in_details.replies[-1].content.startswith("**#")
