"""A slash command as typed, turned into the data that Discord sends for it."""

from dataclasses import dataclass, field

from tests.support.standin.entities import Role, User


@dataclass(frozen=True)
class Upload:
    """A file for an attachment option. `StandIn.upload` makes one."""

    id: int
    filename: str
    url: str
    data: bytes = field(repr=False)

    def payload(self):
        described = {"id": str(self.id), "filename": self.filename, "size": len(self.data)}
        return described | {"url": self.url, "proxy_url": self.url}


SUBCOMMAND, GROUP = 1, 2
ENTRY_POINT = 4  # a command type
USER_INSTALL = 1  # an integration type
PRIVATE_CHANNEL = 2  # a context
OPTION_TYPES = {str: 3, int: 4, bool: 5, User: 6, Role: 8, float: 10, Upload: 11}


def command_data(registered, line, values, *, in_guild, focused=None):
    name, *subcommands = line.removeprefix("/").split()
    options = [_option(key, value, focused) for key, value in values.items()]
    # A bot that registers nothing, such as the baseline, can be sent anything.
    if registered:
        _check(_declared(registered, [name, *subcommands]), options, complete=focused is None)
    for kind, subcommand in zip((SUBCOMMAND, GROUP), reversed(subcommands), strict=False):
        options = [{"type": kind, "name": subcommand, "options": options}]
    command_id = next((each["id"] for each in registered if each["name"] == name), "1")
    data = {"id": command_id, "name": name, "type": 1, "options": options}
    return data | resolved(values.values(), in_guild=in_guild)


def check_offered_in_group(registered, line, user):
    name = line.removeprefix("/").split()[0]
    contexts = next((each.get("contexts") for each in registered if each["name"] == name), None)
    if not user.has_app or PRIVATE_CHANNEL not in (contexts or ()):
        raise ValueError(f"{user.name} is not offered /{name} in a group DM")


def resolved(values, *, in_guild):
    users = [value for value in values if isinstance(value, User)]
    found = {
        "users": {str(user.id): user.payload() for user in users},
        "members": {str(user.id): user.partial_member() for user in users if in_guild},
        "roles": {str(each.id): each.payload() for each in values if isinstance(each, Role)},
        "attachments": {
            str(each.id): each.payload() for each in values if isinstance(each, Upload)
        },
    }
    found = {kind: by_id for kind, by_id in found.items() if by_id}
    return {"resolved": found} if found else {}


def wire_value(value):
    return str(value.id) if isinstance(value, User | Role | Upload) else value


def _option(name, value, focused):
    option = {"name": name, "type": OPTION_TYPES[type(value)], "value": wire_value(value)}
    return option | {"focused": True} if name == focused else option


def _declared(level, words):
    for word in words:
        found = next((each for each in level if each["name"] == word), None)
        if found is None:
            raise ValueError(f"The bot has not registered /{' '.join(words)}")
        level = found.get("options", ())
    return {option["name"]: option for option in level}


def _check(declared, options, *, complete):
    """Refuse what Discord's client would never let a player send."""
    for option in options:
        if option["name"] not in declared or not _fits(declared[option["name"]], option):
            raise ValueError(f"The command does not take {option}")
    required = {name for name, option in declared.items() if option.get("required")}
    if complete and (missing := required - {option["name"] for option in options}):
        raise ValueError(f"The command needs {sorted(missing)}")


def _fits(declared, option):
    value = option["value"]
    choices = [choice["value"] for choice in declared.get("choices", ())]
    return (
        declared["type"] == option["type"]
        and (not choices or value in choices)
        and declared.get("min_value", value) <= value <= declared.get("max_value", value)
        and declared.get("min_length", 0) <= len(str(value)) <= declared.get("max_length", 6000)
    )
