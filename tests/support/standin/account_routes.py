"""The routes about the bot itself: its login, its commands and its servers."""

from tests.support.standin.commands import ENTRY_POINT, PRIVATE_CHANNEL, USER_INSTALL
from tests.support.standin.errors import Refusal, invalid, refuse
from tests.support.standin.limits import at_most
from tests.support.standin.snowflakes import snowflake


def login(world, call):
    return world.bot.payload()


def application(world, call):
    return {
        "id": str(world.bot.id),
        "name": world.bot.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": {**world.bot.payload(), "id": str(world.bot.id + 1), "bot": False},
        "verify_key": "",
        "flags": 0,
        **world.application,
    }


def gateway(world, call):
    limit = {
        "total": 1000,
        "remaining": max(0, 1000 - world.gateway.identifies),
        "reset_after": 86_400_000,
        "max_concurrency": 1,
    }
    return {"url": world.gateway.url, "shards": world.gateway.shards, "session_start_limit": limit}


def get_commands(world, call):
    return world.commands


def put_commands(world, call):
    for command in call.data:
        _check_command(command)
        _check_installs(world, command)
    if _has_entry_point(world.commands) and not _has_entry_point(call.data):
        raise refuse(Refusal.ENTRY_POINT_DROPPED)
    ids = {command["name"]: command["id"] for command in world.commands}
    stamp = {"application_id": str(world.bot.id), "version": str(snowflake())}
    world.commands = [
        {"description": "", **command, **stamp, "id": ids.get(command["name"], str(snowflake()))}
        for command in call.data
    ]
    return world.commands


def get_guild(world, call):
    guild = world.guilds.get(int(call.path["guild"]))
    if guild is None or guild.removed:
        raise refuse(Refusal.UNKNOWN_GUILD)
    return guild.payload()


def get_member(world, call):
    get_guild(world, call)
    if (user := world.users.get(int(call.path["user"]))) is None:
        raise refuse(Refusal.UNKNOWN_MEMBER)
    return user.member()


def _has_entry_point(commands):
    return any(each.get("type") == ENTRY_POINT for each in commands)


def _check_installs(world, command):
    supported = {int(each) for each in world.application.get("integration_types_config", ["0"])}
    asked = set(command.get("integration_types") or supported)
    if not asked <= supported:
        raise invalid("integration_types", "The application does not support this install.")
    if PRIVATE_CHANNEL in (command.get("contexts") or ()) and USER_INSTALL not in asked:
        raise invalid("contexts", "Private channels need the user install.")


def _check_command(command):
    at_most(32, "name", command["name"])
    at_most(100, "description", command.get("description"))
    at_most(25, "options", command.get("options"))
    at_most(25, "choices", command.get("choices"))
    for choice in command.get("choices", ()):
        at_most(100, "choices.name", choice["name"])
    for option in command.get("options", ()):
        _check_command(option)


ROUTES = [
    ("GET", "/users/@me", login),
    ("GET", "/oauth2/applications/@me", application),
    ("GET", "/gateway/bot", gateway),
    ("GET", "/applications/{application}/commands", get_commands),
    ("PUT", "/applications/{application}/commands", put_commands),
    ("GET", "/guilds/{guild}", get_guild),
    ("GET", "/guilds/{guild}/members/{user}", get_member),
]
