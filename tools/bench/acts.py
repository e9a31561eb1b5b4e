"""One thing that a player does, in a form that can be sent to the bot and then to the baseline."""

import re
from copy import copy
from dataclasses import replace


class Act:
    """`expects` is a pattern that the bot's answer matches, and that no refusal would."""

    def __init__(self, name, user, expects):
        self.name, self.user, self.expects = name, user, expects

    def check(self, interaction):
        if interaction.expired:
            raise RuntimeError(f"{self.name} was not answered in time. Is the machine busy?")
        if not re.search(self.expects, interaction.data.get("content") or str(interaction.data)):
            raise RuntimeError(f"The play is not real: {self.name} got {interaction!r}")


class Command(Act):
    def __init__(self, user, channel, line, /, *, expects, typing=None, **options):
        super().__init__("autocomplete" if typing else f"/{line}", user, expects)
        self._channel_id, self._line = channel.id, line
        self._typing, self._options = typing, options

    def send(self, standin):
        where = self.user, standin.world.channels[self._channel_id], self._line
        if self._typing:
            return standin.players.autocomplete(*where, self._typing, **self._options)
        return standin.players.slash(*where, **self._options)


class Click(Act):
    def __init__(self, name, user, message, label, *, expects):
        super().__init__(name, user, expects)
        self._message, self._label = message, label
        # A click carries its message, so the baseline must get it as it was before any edit.
        self._as_clicked = copy(message)

    def send(self, standin):
        message = self._message
        channel = standin.world.channels[message.channel.id]
        if channel is not message.channel:
            message = replace(self._as_clicked, channel=channel)
        return standin.players.click(self.user, message, self._label)


class Submit(Act):
    def __init__(self, name, form, *values, expects):
        super().__init__(name, form.user, expects)
        self._form, self._values = form, values

    def send(self, standin):
        # The baseline opens no form, so it is sent the one that the bot opened.
        form = copy(self._form)
        form.channel = standin.world.channels[form.channel.id]
        return standin.players.submit(form, *self._values)
