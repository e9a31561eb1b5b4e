"""A server on the stand-in, and a host who does what the guided part asks."""

import discord

from tests.support.standin import entities
from tests.support.standin.waiting import until

THREADS = discord.Permissions(create_public_threads=True, manage_threads=True)


class Host:
    def __init__(self, standin):
        self.world, self.players = standin.world, standin.players
        self.world.answer_window = 30  # a busy machine must not matter
        self.user = self.world.add_user("Hal", permissions=entities.GM)
        self.world.application["owner"] = self.user.payload()
        self.guild = self.world.add_guild()
        self.channel = self.world.add_channel(
            self.guild, app_permissions=entities.EVERYONE | THREADS
        )
        self._last_request = 0

    async def follow(self):
        """Do the next thing that is asked in the channel."""
        acts = {
            "/digits challenge": self._challenge,
            "/character show": self._autocomplete,
            "Roll for this": self._roll_for_this,
            "/wid call": self._form,
        }
        request = await until(self._new_request, timeout=600)
        self._last_request = request.id
        await next(act for words, act in acts.items() if words in request.content)()

    async def follow_all(self):
        for _ in range(4):
            await self.follow()

    def _new_request(self):
        new = (each for each in self.channel.messages if each.id > self._last_request)
        return next((each for each in new if each.content.startswith("👉")), None)

    async def _challenge(self):
        options = {"attacker": self.user, "rating": 3}
        started = await self.players.slash(self.user, self.channel, "digits challenge", **options)
        await self._tap(started.message, "digits:throw")

    async def _autocomplete(self):
        line = "character show"
        await self.players.autocomplete(self.user, self.channel, line, "character", character="m")

    async def _roll_for_this(self):
        post = self.world.add_message(self.channel, "I leap.", author=self.user)
        offer = await self.players.use_on(self.user, post, "Roll for this")
        pad = await self._tap(offer.message, "post:throw")
        await self._tap(pad.message, "digits:seal")

    async def _form(self):
        form = await self.players.slash(self.user, self.channel, "wid call")
        await self.players.submit(form, [self.user])

    async def _tap(self, message, route):
        custom_id = next(each for each in message.buttons.values() if each.startswith(route))
        return await self.players.press(self.user, message, custom_id)
