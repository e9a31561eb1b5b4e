"""The commands, which the bot registered as it logged in."""

from discord.http import Route

_TEXTS = ("description", "name_localizations", "description_localizations")


async def check_commands(live):
    """The commands are registered, and read back with their translations."""
    route = Route("GET", "/applications/{id}/commands", id=live.bot.application_id)
    read = await live.bot.http.request(route, params={"with_localizations": "true"})
    sent, kept = dict(_texts(live.registered)), dict(_texts(read))
    assert any("localizations" in each for each in sent), "The bot sent no translations."
    differing = [each for each in sent if kept.get(each) != sent[each]]
    assert not differing, f"{len(differing)} came back changed: {'; '.join(differing[:5])}"


def _texts(parts, within=""):
    """Each name and text of commands, their options and their choices, under where it is."""
    for part in parts:
        path = f"{within} {part['name']}".strip()
        yield path, part["name"]
        yield from ((f"{path} ({key})", part[key]) for key in _TEXTS if part.get(key))
        yield from _texts([*(part.get("options") or ()), *(part.get("choices") or ())], path)
