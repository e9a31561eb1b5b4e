"""How much a message, a form or a list of choices may hold."""

from tests.support.standin.errors import Refusal, invalid, refuse

MAX_FILE_BYTES = 10 * 1024 * 1024
BUTTON = 2


def at_most(limit, name, value):
    """Refuse a text or list that is too long, and return its length."""
    length = len(value or "")
    if length > limit:
        raise invalid(name, f"Must be {limit} or fewer in length.")
    return length


def check_message(data, files):
    at_most(2000, "content", data.get("content"))
    at_most(25, "nonce", str(data.get("nonce", "")))
    at_most(10, "embeds", data.get("embeds"))
    at_most(10, "attachments", data.get("attachments"))
    if sum(_check_embed(embed) for embed in data.get("embeds") or ()) > 6000:
        raise invalid("embeds", "Embed size exceeds maximum size of 6000")
    _check_rows(data.get("components") or ())
    if any(len(content) > MAX_FILE_BYTES for _, content in files.values()):
        raise refuse(Refusal.TOO_LARGE)


def check_modal(data):
    at_most(45, "title", data["title"])
    at_most(100, "custom_id", data["custom_id"])
    at_most(5, "components", data["components"])
    for part in data["components"]:
        at_most(45, "components.label", part.get("label"))
        at_most(100, "components.description", part.get("description"))


def check_choices(data):
    at_most(25, "choices", data["choices"])
    for choice in data["choices"]:
        at_most(100, "choices.name", choice["name"])
        at_most(100, "choices.value", str(choice["value"]))


def _check_embed(embed):
    fields = embed.get("fields", ())
    at_most(25, "embeds.fields", fields)
    return (
        at_most(256, "embeds.title", embed.get("title"))
        + at_most(4096, "embeds.description", embed.get("description"))
        + at_most(2048, "embeds.footer.text", embed.get("footer", {}).get("text"))
        + at_most(256, "embeds.author.name", embed.get("author", {}).get("name"))
        + sum(at_most(256, "embeds.fields.name", field["name"]) for field in fields)
        + sum(at_most(1024, "embeds.fields.value", field["value"]) for field in fields)
    )


def _check_rows(rows):
    at_most(5, "components", rows)
    custom_ids = []
    for row in rows:
        controls = row.get("components", ())
        only_buttons = all(control["type"] == BUTTON for control in controls)
        at_most(5 if only_buttons else 1, "components.components", controls)
        for control in controls:
            _check_control(control)
        custom_ids += [control["custom_id"] for control in controls if "custom_id" in control]
    if len(set(custom_ids)) < len(custom_ids):
        raise invalid("components.custom_id", "Component custom id cannot be duplicated")


def _check_control(control):
    at_most(80, "components.label", control.get("label"))
    at_most(100, "components.custom_id", control.get("custom_id"))
    at_most(150, "components.placeholder", control.get("placeholder"))
    at_most(25, "components.options", control.get("options"))
    for option in control.get("options", ()):
        for key in ("label", "value", "description"):
            at_most(100, f"components.options.{key}", option.get(key))
