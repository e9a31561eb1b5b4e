"""A fight's round and a sealed throw, as `tests/support/machine/things.py` has the rest."""

from collections import Counter

from tests.support.audit import reading
from tests.support.machine.things import NOBODY, Challenge, Part, Round

ATTACKING = {"fight:attack", "fight:pass", "fight:aim"}
RANDOM = 0


class FightRound(Round):
    again, change = "fight:next", "fight:change"
    # A pad by DM is not redrawn for an attack that was made on the card.
    unsure = frozenset({"fight:next", "fight:defend", *ATTACKING})

    def __init__(self, game, row, world):
        super().__init__(game, row)
        self.is_finale, self.acts = False, self.options["acts"]
        self.enemy_ids = self.options["counter_ids"]
        self.aims = {
            enemy: row["participants"][at]["player_id"] for enemy, at in self.options["strikes"]
        }
        self.have_attacked = set(self.parts) if self.acts == "enemies" else set()
        self.parts |= dict.fromkeys(self.having(Part.OUT), Part.UNOPPOSED)
        strikers = [] if self.acts == "party" else filter(world.stands, self.enemy_ids)
        assert sorted(self.aims) == sorted(strikers), f"#{self.number}'s deal"
        faced = [Counter(self.aims.values())[each] for each in self.parts]
        assert max(faced) - min(faced) <= 1, f"#{self.number}'s deal is uneven"

    @property
    def can_reopen(self):
        return super().can_reopen and not self.is_finale

    def answers(self):
        routes = {"fight:defend", *(() if self.acts == "enemies" else ATTACKING)}
        return dict.fromkeys(routes, NOBODY)

    def afterwards(self):
        return super().afterwards() | {"fight:end": self.game.gms}

    def check(self, shown):
        super().check(shown)
        if self.is_open and reading.kind(shown) == "fight":
            assert ("Pass" in shown.labels) == (self.acts != "enemies"), shown.text
            assert "Random" in shown.labels, shown.text

    def tapped(self, route, player_id):
        super().tapped(route, player_id)
        self.is_finale |= route == "fight:end"
        if route == "fight:pass" and player_id in self.awaited:
            self.have_attacked.add(player_id)

    def chose(self, route, player_id, number):
        if player_id not in self.awaited:
            return
        is_first = player_id not in self.have_attacked
        if route == "fight:defend" or (route == "fight:attack" and is_first and number == RANDOM):
            self.parts[player_id] = Part.PLAYED
        if route == "fight:attack":
            self.have_attacked.add(player_id)

    def take(self, result, *, absent):
        assert self.parts[result.player_id] is not Part.DOWN, f"#{result.number}'s player is down"
        if result.is_strike:
            assert self.aims[result.attacker_id] == result.player_id, f"#{result.number}'s aim"
        else:
            assert not (absent and self.is_open), f"#{result.number} was thrown early"
            assert not self.is_open or result.player_id in self.have_attacked
            self.have_attacked.add(result.player_id)
            if not self.is_open:
                self.parts[result.player_id] = Part.PLAYED
        self.results.append(result)

    def resolve(self):
        for each in self.awaited:
            self.parts[each] = Part.PLAYED if each in self.have_attacked else Part.UNOPPOSED
        super().resolve()

    def cancel(self):
        """A fight goes on or ends only from a summary, so the last one always comes back."""
        self.came_to_nothing |= self.is_open
        super().cancel()

    def lose_player(self, player_id):
        """One whom no enemy went for is not out, should they come back."""
        if player_id not in self.having(Part.UNOPPOSED) & self.have_attacked:
            super().lose_player(player_id)

    def void(self, result, model):
        if self.can_reopen and result.hurt_id and model.world.has(result.hurt_id):
            self._bring_back(model)

    def _is_opposed(self, player_id, model):
        foes = self.enemy_ids
        if player_id in self.have_attacked:
            foes = [enemy for enemy, aim in self.aims.items() if aim == player_id]
        return any(map(model.world.stands, foes))

    def _bring_back(self, model):
        idle = self.having(Part.UNOPPOSED) - model.world.down_in(self.number)
        self.ask_again([each for each in idle if self._is_opposed(each, model)], model)

    def review(self, model):
        super().review(model)
        if not self.is_open:
            return
        down = model.world.down_in(self.number)
        self.ask_again(self.having(Part.DOWN) - down, model)
        self._bring_back(model)
        self.parts |= dict.fromkeys(self.having(Part.AWAITED, Part.UNOPPOSED) & down, Part.DOWN)
        for each in self.awaited:
            if not self._is_opposed(each, model):
                has_played = each in self.have_attacked and self.acts != "enemies"
                self.parts[each] = Part.PLAYED if has_played else Part.UNOPPOSED
        self.is_open = bool(self.awaited)


class SealedThrow(Challenge):
    """It waits on no player, and ends with a rating or without its thrower."""

    def __init__(self, game, row):
        super().__init__(game, row)
        self.thrower_id, self.parts = row["caller_id"], {}

    def controls(self):
        if not self.is_open:
            return {}
        return {"digits:rate": self.game.gms, "game:cancel": {self.thrower_id, *self.game.gms}}

    def on_show(self, shown):
        return set(self.controls()) if reading.kind(shown) == "sealed throw" else set()

    def tapped(self, route, player_id):
        if route == "digits:rate":
            assert player_id != self.thrower_id, f"#{self.number} was rated by its thrower"
            self.resolve()
        super().tapped(route, player_id)

    def lose_player(self, player_id):
        if player_id == self.thrower_id:
            self.cancel()
