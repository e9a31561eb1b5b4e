"""Players who act at random on what they can see, and never wait for an answer."""

from tests.soak import reading
from tests.standin import entities

ATTRIBUTES = ("athleticism", "composure", "reasoning")
NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gil", "Hal")
CHANNELS = 6
SCROLLBACK = 40


class Party:
    def __init__(self, standin, random):
        world = self._world = standin.world
        self._act, self._random = standin.players, random
        guild = world.add_guild()
        self.channels = [world.add_channel(guild) for _ in range(CHANNELS - 1)]
        self.channels.append(world.add_thread(self.channels[0]))
        # Only a GM's prompts always alert their players, and each GM may have 25 open.
        self.gms = [world.add_user(f"GM {at}", permissions=entities.GM) for at in range(4)]
        self.players = [world.add_user(name, dms_open=name != "Hal") for name in NAMES]
        self._moves = {
            self._challenge: 3,
            self._throw_on_card: 5,
            self._throw_by_dm: 5,
            self._test: 3,
            self._assist: 1,
            self._use_gear: 3,
            self._call: 1,
            self._roll: 2,
            self._void: 1,
            self._resolve: 1,
        }

    async def make_characters(self):
        sheet = {"best": "athleticism", "worst": "reasoning", "expertise": "Sailor", "item": "Rope"}
        for player in self.players:
            await self._act.slash(
                player, self.channels[0], "character create", name=f"Sir {player.name}", **sheet
            )

    def move(self):
        [move] = self._random.choices(list(self._moves), list(self._moves.values()))
        move(self._pick(self.channels))

    def _challenge(self, channel):
        attacker, defender = self._random.sample([*self.players, self._world.bot], 2)
        sides = {"attacker": attacker, "defender": defender}
        self._act.slash(self._pick(self.gms), channel, "digits challenge", rating=2, **sides)

    def _throw_on_card(self, channel):
        if card := self._offering(channel, "Random"):
            player = self._pick(self._players_in(card.content.splitlines()[0]))
            self._act.click(player, card, self._number())

    def _throw_by_dm(self, _):
        player = self._pick(self.players)
        if player.dm and (pad := self._offering(player.dm, "Random")):
            self._act.click(player, pad, self._number())

    def _test(self, channel):
        self._act.slash(self._pick(self.players), channel, "wid test", **self._terms())

    def _assist(self, channel):
        helper, player = self._random.sample(self.players, 2)
        self._act.slash(helper, channel, "wid assist", player=player)

    def _use_gear(self, channel):
        if card := self._pick([each for each in self._recent(channel, "result") if each.buttons]):
            roller = next(each for each in self.players if f"Sir {each.name}" in card.content)
            self._act.click(roller, card, self._pick(list(card.buttons)))

    def _call(self, channel):
        player = self._pick(self.players)
        self._act.slash(self._pick(self.gms), channel, "wid call", player=player, **self._terms())

    def _roll(self, channel):
        if card := self._offering(channel, "Roll"):
            self._act.click(self._pick(self._players_in(card.content)), card, "Roll")

    def _void(self, channel):
        if card := self._pick(self._recent(channel, "result") + self._recent(channel, "reveal")):
            self._act.slash(self.gms[0], channel, "game void", number=reading.number(card.content))

    def _resolve(self, channel):
        if card := self._offering(channel, "Resolve now"):
            self._act.click(self.gms[0], card, "Resolve now")

    def _pick(self, choices):
        return self._random.choice(choices) if choices else None

    def _number(self):
        return self._pick([*map(str, range(1, 11)), "Random", "Random"])

    def _terms(self):
        return {"attribute": self._pick(ATTRIBUTES), "hits_needed": self._random.randint(1, 3)}

    def _offering(self, channel, label):
        return self._pick(
            [each for each in channel.messages[-SCROLLBACK:] if label in each.buttons]
        )

    def _recent(self, channel, kind):
        return [each for each in channel.messages[-SCROLLBACK:] if reading.kind(each) == kind]

    def _players_in(self, text):
        return [each for each in self.players if each.id in reading.mentioned(text)]
