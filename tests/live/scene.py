"""One game, at every limit, in which the bot sends every kind of card.

Controls are found by their `custom_id`, so it plays the same in any language.
"""

from tests.support.rounds import shown_in
from tests.support.table import AUTOMOD, DAY, answer, controls, number_of

NOTE = "*" * 500  # An asterisk takes twice the room once it is escaped.
LOOK_UPS = (
    "character list",
    "character show",
    "digits odds",
    "game log",
    "game stats",
    "game status",
    "help",
    "waiting",
    "wid odds",
)


def long(name, length=64):
    return name.ljust(length, "*")


def _id_on(message, route):
    ids = (each["custom_id"] for each in controls(message))
    return next(each for each in ids if each.startswith(f"{route}:"))


class Scene:
    """Ten players and 25 counters. `command` is the one whose answer is being sent, if any."""

    def __init__(self, table):
        self.table, self.gm = table, table.gm
        self.party = [table.join(long(f"p{at}", 32)) for at in range(10)]
        self.first, self.second, self.third = self.party[:3]
        self.command = None

    async def play(self, language):
        await self.table.do(self.gm, "game settings", language=language, strain_alert=1)
        await self._set_up()
        await self._challenges()
        await self._tests()
        await self._wid_round()
        await self._digits_round()
        await self._fight()
        await self._look_ups()
        await self._ending()

    async def _set_up(self):
        do, gm = self.table.do, self.gm
        await do(gm, "game start", name=long("Game"))
        await do(gm, "game edit", add_gm=self.table.ann)
        for at, player in enumerate(self.party):
            name = long(f"C{at}")
            gear = {"expertise": long("E"), "item": long("I"), "second_item": long("J")}
            await self.table.create(player, name, **gear)
            await do(player, "character edit", character=name, points=9999, damage=999)
        for name, count in (("A", 12), ("B", 12), ("D", 1)):
            enemies = {"name": long(name, 61), "count": count, "note": long("N", 60)}
            await do(gm, "counter add", total=9999, damage=999, **enemies)
        rows = "".join(f"{long(f'X{at}')},1,2,3,1\n" for at in range(25))
        file = "sheets.csv", f"name,athleticism,composure,reasoning,strain\n{rows}".encode()
        await self._tap(gm, await do(gm, "character import", file=file), "character:import")

    async def _challenges(self):
        table, terms = self.table, {"stakes": NOTE, "damage": 999}
        table.close_dms(self.second)
        card = await table.challenge(self.first, self.second, **terms)
        table.mend_discord()
        for player in (self.first, self.second):
            await self._tap(player, card, "digits:throw")
        details = await self._tap(self.gm, table.last(), "details:show")
        form = await self.gm.click(details, custom_id=_id_on(details, "details:rerate"))
        await self.gm.submit_modal(form, {"rating": "1"})
        await table.do(self.gm, "game void", number=number_of(card))
        pad = await table.do(self.first, "digits throw", stakes=NOTE, npc=long("D", 61))
        await self._tap(self.first, pad, "digits:seal")
        await self._tap(self.first, table.last(), "game:cancel")

    async def _tests(self):
        do, helper = self.table.do, self.second
        await self._tap(helper, await do(helper, "wid assist", player=self.first), "wid:withdraw")
        await do(helper, "wid assist", player=self.first)
        gear = {"expertise": True, "item": long("I"), "second_item": long("J")}
        result = await do(self.first, "wid test", attribute="athleticism", reason=NOTE, **gear)
        await do(self.gm, "wid amend", number=number_of(result), attribute="reasoning")
        await do(self.first, "wid wound add", text=long("W", 100))
        await self._submit("wid strain", add=999, reason=NOTE, party=True)
        await self._submit("digits points", remove=1, reason=NOTE, party=True)

    async def _wid_round(self):
        terms = {"attribute": "athleticism", "reason": NOTE, "danger": long("D", 61)}
        card = await self._submit("wid call", {"quiet": False}, deadline="off", **terms)
        await self.table.do(self.third, "wid assist", player=self.first)
        await self.table.wait(3 * DAY)  # for a reminder, and then word that the round has stalled
        await self.table.do(self.gm, "game excuse", player=self.first)
        await self._tap(self.gm, card, "game:resolve")

    async def _digits_round(self):
        card = await self._submit("digits call", rating=3, choose_target=True, stakes=NOTE)
        self.table.fail_sends(self.table.channel, AUTOMOD, status=400, times=1)
        await self.table.wait(DAY)  # for a reminder, which is blocked
        await self._tap(self.gm, card, "game:resolve")

    async def _fight(self):
        card = await self._submit("digits fight", rating=3, stakes=NOTE)
        await self._tap(self.gm, card, "game:resolve")

    async def _look_ups(self):
        await self.table.challenge(self.first, self.third, stakes=NOTE)
        quick = {
            "quick digits": {"rating": 3, "stakes": NOTE},
            "quick wid": {"rank": 3, "reason": NOTE},
        }
        for self.command in (*LOOK_UPS, *quick):
            await self.table.do(self.first, self.command, **quick.get(self.command, {}))
        self.command = None

    async def _ending(self):
        do, gm = self.table.do, self.gm
        await do(self.second, "game away", duration="90d")
        await self._tap(gm, await do(gm, "game pause", duration="90d"), "game:resume")
        await self._tap(self.third, await do(self.third, "game forget"), "game:forget")
        await self._tap(gm, await do(gm, "game end"), "game:end")

    async def _tap(self, who, message, route):
        return answer(await who.click(message, custom_id=_id_on(message, route)))

    async def _submit(self, command, fields=(), **options):
        """As the GM, open a form, and send it with the whole party and every counter."""
        form = await self.gm.slash(self.table.channel, command, **options)
        chosen = shown_in(form) | {"party": self.party} | dict(fields)
        for field in (part["component"] for part in form.modal["components"]):
            if field.get("max_values", 1) > 1 and "options" in field:
                chosen[field["custom_id"]] = [each["value"] for each in field["options"]]
        return answer(await self.gm.submit_modal(form, chosen))
