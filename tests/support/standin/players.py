"""Acting as players. Each act is sent at once and returns its `Interaction`."""

from tests.support.standin.commands import (
    check_offered_in_group,
    command_data,
    resolved,
    wire_value,
)
from tests.support.standin.entities import GROUP_DM
from tests.support.standin.interactions import Interaction, Kind
from tests.support.standin.limits import BUTTON

TEXT_INPUT, RADIO_GROUP, CHECKBOX = 4, 21, 23
MESSAGE_COMMAND = 3


class Players:
    def __init__(self, world):
        self.world = world

    def slash(self, user, channel, line, /, **options):
        if channel.type == GROUP_DM:
            check_offered_in_group(self.world.commands, line, user)
        data = command_data(self.world.commands, line, options, in_guild=bool(channel.guild))
        return self._send(Interaction(Kind.COMMAND, user, channel), data)

    def autocomplete(self, user, channel, line, focused, /, **options):
        data = command_data(
            self.world.commands, line, options, in_guild=bool(channel.guild), focused=focused
        )
        return self._send(Interaction(Kind.AUTOCOMPLETE, user, channel), data)

    def use_on(self, user, message, name):
        """Use a command from a message's Apps menu."""
        data = {
            "id": next((each["id"] for each in self.world.commands if each["name"] == name), "1"),
            "name": name,
            "type": MESSAGE_COMMAND,
            "target_id": str(message.id),
            "resolved": {"messages": {str(message.id): message.payload()}},
        }
        return self._send(Interaction(Kind.COMMAND, user, message.channel), data)

    def click(self, user, message, label):
        buttons = message.buttons
        if label not in buttons:
            raise LookupError(f"No button {label!r} among {list(buttons)} on {message}")
        return self.press(user, message, buttons[label])

    def press(self, user, message, custom_id):
        """Click by id, as on a screen that still shows a button which has since gone."""
        data = {"component_type": BUTTON, "custom_id": custom_id}
        return self._send(Interaction(Kind.COMPONENT, user, message.channel, message), data)

    def choose(self, user, message, *values):
        [menu] = [control for control in message.controls if control["type"] != BUTTON]
        data = {
            "component_type": menu["type"],
            "custom_id": menu["custom_id"],
            "values": [wire_value(value) for value in values],
            **resolved(values, in_guild=bool(message.channel.guild)),
        }
        return self._send(Interaction(Kind.COMPONENT, user, message.channel, message), data)

    def submit(self, opened, *values):
        """Fill in the form that answered `opened`: a text, a list or a tick for each field.

        Fields after the last value stay as the form showed them.
        """
        fields = [part for part in opened.data["components"] if _field_of(part)]
        values = [*values, *(_as_shown(_field_of(part)) for part in fields[len(values) :])]
        picked = [each for value in values if not isinstance(value, str | bool) for each in value]
        data = {
            "custom_id": opened.data["custom_id"],
            "components": [_filled(*pair) for pair in zip(fields, values, strict=True)],
            **resolved(picked, in_guild=bool(opened.channel.guild)),
        }
        interaction = Interaction(Kind.SUBMIT, opened.user, opened.channel, opened.source)
        return self._send(interaction, data)

    def _send(self, interaction, data):
        world = self.world
        world.interactions[interaction.token] = interaction
        payload = interaction.payload(world.bot.id, data)
        world.gateway.dispatch(interaction.channel.guild, "INTERACTION_CREATE", payload)
        interaction.start_clock(world.answer_window)
        return interaction


def _field_of(part):
    return part["components"][0] if "components" in part else part.get("component")


def _as_shown(field):
    if field["type"] == CHECKBOX:
        return field.get("default", False)
    if field["type"] == TEXT_INPUT:
        return field.get("value", "")
    chosen = [each["value"] for each in field["options"] if each.get("default")]
    return "".join(chosen) if field["type"] == RADIO_GROUP else chosen


def _filled(part, value):
    field = _field_of(part)
    filled = {"type": field["type"], "custom_id": field["custom_id"]}
    if field["type"] in (TEXT_INPUT, RADIO_GROUP, CHECKBOX):
        filled["value"] = value
    else:
        filled["values"] = [wire_value(each) for each in value]
    inside = {"components": [filled]} if "components" in part else {"component": filled}
    return {"type": part["type"], **inside}
