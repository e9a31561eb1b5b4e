"""A fight's round and a sealed throw, as `tests/support/machine/things.py` has the rest."""

from collections import Counter
from functools import partial

from tests.support.audit import reading
from tests.support.audit.evidence import companions
from tests.support.machine.things import DETAILS, NOBODY, Challenge, Part, Round, Throws

ATTACKING = {"fight:attack", "fight:pass", "fight:aim", "fight:other"}
RANDOM = 0


def fighter_id(participant):
    """A player's own id, or a companion's sheet's."""
    return participant["character_id" if participant["companion"] else "player_id"]


class FightRound(Round):
    again, change = "fight:next", "fight:change"
    # A pad by DM is not redrawn for an attack that was made on the card.
    unsure = frozenset({"fight:next", "fight:defend", *ATTACKING})

    def __init__(self, game, row, model, last):
        super().__init__(game, row)
        world, self._is_in = model.world, partial(model.is_in, self)
        self.is_finale, self.acts = False, self.options["acts"]
        self.enemy_ids = self.options["counter_ids"]
        self.aims = {
            enemy: fighter_id(row["participants"][at]) for enemy, at in self.options["strikes"]
        }
        self.have_attacked = set(self.parts) if self.acts == "enemies" else set()
        self.parts |= dict.fromkeys(self.having(Part.OUT), Part.UNOPPOSED)
        self.have_defended, self._left_to_chance = set(), set()
        self._trying_something_else = set()
        self.pets = {}  # the player of each companion, by its sheet's id
        self._dismissed, self._lost = set(last._dismissed if last else ()), set()
        self._to_follow = {}  # the target of each companion whose player has just attacked
        self._was_open = True
        self._bring_companions(self.parts, model)
        self.pinned = {  # the enemies that a GM has aimed
            enemy: aim
            for enemy, aim in (last.pinned if last else {}).items()
            if aim in self.parts | self.pets and enemy in self.enemy_ids and world.stands(enemy)
        }
        self._check_the_deal(world)

    def _bring_companions(self, player_ids, model):
        """Nobody here has more than may come."""
        before = model.before
        self.pets |= {
            each: before.holder_of(each)
            for each in before.companions - before.fallen - self._dismissed
            if before.holder_of(each) in player_ids and before.evidence.is_in(each, self.game.id)
        }
        came = companions(model.world.evidence.rounds[self.number])
        assert {fighter_id(e): e["player_id"] for e in came} == self.pets, f"#{self.number}'s pets"

    def dismiss(self, sheet_id):
        self._dismissed.add(sheet_id)

    @property
    def fighting_pets(self):
        out = self._dismissed | self._lost
        with_players = (pet for pet, id_ in self.pets.items() if self.parts[id_] is not Part.OUT)
        return set(with_players) - out

    def _check_the_companions(self, model):
        """Each attacks right after its player, and otherwise as the round ends."""
        world, due, self._to_follow = model.world, self._to_follow, {}
        if not self.is_open and not self.is_cancelled and self._was_open:
            due = dict.fromkeys(self.pets) | due
        self._was_open = self.is_open
        if self.acts == "enemies" or not any(map(world.stands, self.enemy_ids)):
            return
        attacks = {e.companion_id: e for e in self.standing if not e.is_strike}
        for pet in due.keys() & self.fighting_pets - world.fallen - model.before.fallen:
            if not self._is_in(self.pets[pet]):
                continue
            assert pet in attacks, f"a companion made no attack in #{self.number}"
            if world.stands(due[pet]):
                assert attacks[pet].target_id == due[pet], f"#{attacks[pet].number}'s target"

    def _check_the_deal(self, world):
        assert self.pinned.items() <= self.aims.items(), f"#{self.number} forgot an aim"
        if self.acts == "party":
            assert self.aims == self.pinned, f"#{self.number}'s deal"
            self.aims = {}
            return
        assert sorted(self.aims) == sorted(filter(world.stands, self.enemy_ids))
        dealt = Counter(aim for enemy, aim in self.aims.items() if enemy not in self.pinned)
        faced = [dealt[each] for each in self.parts | self.pets]
        assert max(faced) - min(faced) <= 1, f"#{self.number}'s deal is uneven"

    @property
    def can_reopen(self):
        return super().can_reopen and not self.is_finale

    def answers(self):
        routes = {"fight:defend", *(() if self.acts == "enemies" else ATTACKING)}
        return dict.fromkeys(routes, NOBODY)

    def afterwards(self):
        return super().afterwards() | {"fight:end": self.game.gms}

    def check(self, shown, world):
        super().check(shown, world)
        if self.is_open and reading.kind(shown) == "fight":
            assert ("Pass" in shown.labels) == (self.acts != "enemies"), shown.text
            assert "Random" in shown.labels, shown.text
        if self.again in self.on_show(shown):
            can_go_on = {
                a and b for a in self._party_is_up(world) for b in self._enemy_is_up(world)
            }
            assert ("Next round" in shown.labels) in can_go_on, shown.text

    def _party_is_up(self, world):
        """Both answers, where that depends on which sheet someone plays, or on an earlier round."""
        own = {e["player_id"]: e["character_id"] for e in world.seats(self.number)}
        here = {each for each in own if each > 0 and self._is_in(each)}
        hold_a_fallen_one = {world.holder_of(each) for each in world.fallen - world.companions}
        if here - hold_a_fallen_one:
            return [True]
        held = Counter(id_ for each, id_ in world.holders.items() if each not in world.companions)
        are_down = all(
            own[each] in world.fallen
            and world.holder_of(own[each]) == each
            and held[each] == 1
            and (self.game.id, each) not in world.away
            for each in here
        )
        left_out = world.evidence.rows(f"SELECT 1 FROM sitting_out WHERE round_id = {self.id}")
        return [False] if are_down and not left_out else [False, True]

    def _enemy_is_up(self, world):
        """Both answers, if only a counter that could be a reinforcement stands."""
        if any(map(world.stands, self.enemy_ids)):
            return [True]
        initials = {world.evidence.owners[each]["name"][0] for each in self.enemy_ids}
        others = (world.evidence.owners[each] for each in world.counters if world.stands(each))
        return [False, *[True] * any(each["name"][0] in initials for each in others)]

    def admit(self, player_id, model):
        if player_id not in self.parts:
            self._bring_companions([player_id], model)
            if self.acts == "enemies":
                self.have_attacked.add(player_id)
        self._lost = {e for e in self._lost if model.world.holder_of(e) != self.pets[e]}
        super().admit(player_id, model)

    def give_back_attack(self, player_id):
        if self.is_open and self.parts[player_id] is not Part.OUT:
            self.have_attacked.discard(player_id)
            self._trying_something_else.discard(player_id)
            self.parts[player_id] = Part.AWAITED

    def tapped(self, route, player_id):
        super().tapped(route, player_id)
        self.is_finale |= route == "fight:end"
        if route == "fight:aim":
            self._trying_something_else.discard(player_id)
        if route == "fight:pass" and player_id in self.awaited:
            self.have_attacked.add(player_id)

    def chose(self, route, player_id, number):
        if player_id not in self.awaited:
            return
        is_first = player_id not in self.have_attacked
        if route == "fight:other":
            self._trying_something_else -= {player_id}
            self._trying_something_else |= {player_id} if number else set()
        if route == "fight:defend":
            self.have_defended.add(player_id)
        if route == "fight:attack" and is_first and number == RANDOM:
            self._left_to_chance.add(player_id)
        is_done = player_id in self.have_defended | self._left_to_chance
        if is_done and route in ("fight:attack", "fight:defend"):
            self.parts[player_id] = Part.PLAYED
        if route == "fight:attack":
            self.have_attacked.add(player_id)

    def take(self, result, *, absent):
        if pet := result.companion_id:
            assert pet in self.fighting_pets, f"#{result.number}'s companion is out"
        else:
            assert self.parts[result.player_id] is not Part.DOWN, f"#{result.number} is down"
        if result.is_strike:
            aim = self.aims[result.attacker_id]
            assert aim == (pet or result.player_id), f"#{result.number}'s aim"
        elif not pet:
            self._lead_companions(result)
            assert not (absent and self.is_open), f"#{result.number} was thrown early"
            assert not self.is_open or result.player_id in self.have_attacked
            self.have_attacked.add(result.player_id)
            if not self.is_open:
                self.parts[result.player_id] = Part.PLAYED
        self.results.append(result)

    def _lead_companions(self, attack):
        is_other = attack.player_id in self._trying_something_else
        assert attack.is_check == is_other, f"#{attack.number} is not what its player chose"
        done = {each.companion_id for each in self.standing if not each.is_strike}
        for pet, player_id in self.pets.items():
            if player_id == attack.player_id and pet not in done and not is_other:
                self._to_follow[pet] = attack.target_id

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
        if self.is_open and player_id in self.having(Part.PLAYED):
            self.parts[player_id] = Part.OUT
        elif player_id not in self.having(Part.UNOPPOSED) & self.have_attacked:
            super().lose_player(player_id)

    def lose_sheet(self, sheet_id, model, *, deleted):
        super().lose_sheet(sheet_id, model, deleted=deleted)
        if self.is_open and sheet_id in self.pets:
            self._lost.add(sheet_id)
        for each in model.before.seats(self.number):
            if each["character_id"] == sheet_id and each["player_id"] in self.having(Part.PLAYED):
                self.lose_player(each["player_id"])

    def void(self, result, model):
        if self.is_open and not result.is_strike:
            if not result.companion_id and model.is_in(self, result.player_id):
                self.give_back_attack(result.player_id)
        elif self.can_reopen and result.hurt_id and model.world.has(result.hurt_id):
            self.bring_back(model)

    def _is_opposed(self, player_id, model):
        foes = self.enemy_ids
        if player_id in self.have_attacked:
            foes = [enemy for enemy, aim in self.aims.items() if aim == player_id]
        return any(map(model.world.stands, foes))

    def bring_back(self, model):
        idle = self.having(Part.UNOPPOSED) - model.world.down_in(self.number)
        self.ask_again([each for each in idle if self._is_opposed(each, model)], model)

    def ask_again(self, player_ids, model):
        was_over = not self.is_open
        super().ask_again(player_ids, model)
        if was_over and self.is_open:
            self._excuse_those_who_went(model)

    def _excuse_those_who_went(self, model):
        """As if it had been open all along, except that a player outlasts a deleted sheet."""
        holder_of = model.world.holder_of
        self._lost |= {pet for pet, player_id in self.pets.items() if holder_of(pet) != player_id}
        for seat in model.world.seats(self.number):
            player_id = seat["player_id"]
            is_theirs = holder_of(seat["character_id"]) in (None, player_id)
            if player_id in self.having(Part.PLAYED) and not (is_theirs and self._is_in(player_id)):
                self.parts[player_id] = Part.OUT

    def review(self, model):
        super().review(model)
        if self.is_open:
            self._review_the_players(model)
        self._check_the_companions(model)

    def _review_the_players(self, model):
        self.have_defended |= {e for e in self._left_to_chance if self._is_opposed(e, model)}
        self._left_to_chance.clear()
        down = model.world.down_in(self.number)
        self.ask_again(self.having(Part.DOWN) - down, model)
        self.bring_back(model)
        self.parts |= dict.fromkeys(self.having(Part.AWAITED, Part.UNOPPOSED) & down, Part.DOWN)
        for each in self.awaited:
            if each in self.have_attacked & self.have_defended:
                self.parts[each] = Part.PLAYED
            elif not self._is_opposed(each, model):
                has_played = each in self.have_attacked and self.acts != "enemies"
                self.parts[each] = Part.PLAYED if has_played else Part.UNOPPOSED
        self.is_open = bool(self.awaited)


class SealedThrow(Challenge):
    """It waits on no player, and ends with a rating or without its thrower."""

    def __init__(self, game, row):
        super().__init__(game, row)
        self.thrower_id, self.parts = row["caller_id"], {}
        self.player_id, self.call, self.is_strike = self.thrower_id, None, False
        self.companion_id = None

    def take_the_place_of_an_attack(self, model):
        defends = not model.world.seats(self.number)[0]["player_id"]
        for fight in () if defends else model.all(FightRound):
            is_due = self.thrower_id in fight.awaited - fight.have_attacked
            if is_due and fight.channel_id == self.channel_id:
                self.call = fight
                fight.have_attacked.add(self.thrower_id)
        assert self.options["call_id"] == (self.call and self.call.id), f"#{self.number}'s fight"

    def cancel(self):
        if self.is_open and self.call:
            self.call.give_back_attack(self.thrower_id)
        super().cancel()

    def review(self, model):
        super().review(model)
        exchange = model.world.evidence.exchanges.get(self.number)
        if exchange and self.call and self not in self.call.results:
            self.hurt_id = Throws(self.game, exchange, self.call).hurt_id
            self.call.results.append(self)

    def controls(self):
        if not self.is_open:
            return {each: NOBODY for each in super().controls() if each == DETAILS}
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
