"""The guided part. A bot cannot start an interaction, so the host does."""

from tests.live.guide import AUTOCOMPLETE, COMMAND, SUBMIT, TAP

MODAL = 9


async def check_challenge(guide):
    """A challenge and a throw arrive as expected, and the card is found in the history."""
    await guide.ask(
        "Use `/digits challenge` with yourself as attacker and any rating. "
        "Then tap a number on its card in this channel. "
        "If the command is not offered, reload Discord."
    )
    command = await guide.receive(COMMAND, "/digits challenge", guide.expected.challenge())
    await guide.receive(TAP, "digits:throw", guide.expected.tap())
    await guide.find_in_history(
        lambda seen: seen.get("interaction_metadata", {}).get("id") == command.payload["id"],
        "No message in the history names the command that it answers.",
    )


async def check_autocomplete(guide):
    """An autocomplete arrives as expected, and its answer is accepted."""
    await guide.ask(
        "Type `/character show`, pick its `character` option, and type a letter. "
        "You need not send it."
    )
    await guide.receive(AUTOCOMPLETE, "/character show", guide.expected.autocomplete())


async def check_roll_for_this(guide):
    """Roll for this arrives as expected, and so do taps on its private answer."""
    await guide.ask(
        "Write any message. Right-click or hold it, and choose Apps, then Roll for this. "
        "Tap Throw, and then a number."
    )
    await guide.receive(COMMAND, "Roll for this", guide.expected.roll_for_this())
    await guide.receive(TAP, "post:throw", guide.expected.tap())
    await guide.receive(TAP, "digits:seal", guide.expected.tap())


async def check_form(guide):
    """A form opens, and what is picked in it arrives as expected."""
    await guide.ask("Use `/wid call` with no options. Pick yourself in the form, and submit it.")
    command = await guide.receive(COMMAND, "/wid call")
    forms = [each["data"] for each in command.answers if each.get("type") == MODAL]
    assert forms, "The bot answered without a form."
    await guide.receive(SUBMIT, "wid:call", guide.expected.submit(forms[0]))
