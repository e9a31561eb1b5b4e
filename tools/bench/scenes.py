"""Mixed play. A scene yields acts, and is sent back the message that answered each."""

from bot.rules.wid import Attribute
from tests.support.standin.interactions import Answer
from tools.bench.acts import Click, Command, Submit
from tools.bench.history import FOE, ITEM

ROLLED = r"tests \w+: \W*(Success|Failure)"
FORM = "'custom_id': 'party'|form is ready|still busy"


def challenge_by_dm(table):
    yield from _challenge(table, "throw by DM", _pad)


def challenge_on_the_card(table):
    yield from _challenge(table, "throw on the card", lambda card, user: card)


def single_test(table):
    yield _wid(table, table.anyone(), "test", expects=ROLLED)


def plain_test(table):
    ann = table.anyone()
    result = yield _wid(table, ann, "test", expects=ROLLED)
    if result.buttons and table.random.random() < 0.5:
        yield Click("gear", ann, result, next(iter(result.buttons)), expects=ROLLED)


def gear_test(table):
    ann = table.anyone()
    yield _wid(table, ann, "test", typing="item", item=ITEM[0], expects=ITEM)
    yield _wid(table, ann, "test", item=ITEM, expertise=True, expects=ROLLED)


def assisted_call(table):
    """Quiet, if the last round at this table was."""
    ann, bob = table.pair()
    card = yield _wid(table, table.gm, "call", player=ann, expects="calls on")
    yield Click("Assist", bob, card, "Assist", expects="offers to assist|calls on")
    yield Click("Roll", ann, card, "Roll", expects="assists, and takes|calls on|called")


def digits_round(table):
    """The party attacks, or defends. Each throws on the card or by DM."""
    defend = table.random.random() < 0.5
    card = yield from _call_party(table, "digits call", rating=3, npc=FOE, defend=defend)
    yield from _throw_in_round(table, card)


def two_digits_rounds(table):
    yield from digits_round(table)
    card = yield Click("Again", table.gm, _summary(table), "Again", expects="calls on")
    yield from _throw_in_round(table, card)


def wid_round(table):
    """One passes, the rest choose how to act, and the GM settles what gear is left."""
    card = yield from _call_party(table, "wid call")
    first, *others = table.random.sample(table.players, len(table.players))
    yield Click("Pass", first, card, "Pass", expects="calls on")
    for user in others:
        label = table.random.choice(list(Attribute)).title()
        result = yield Click("roll in a round", user, card, label, expects=ROLLED)
        if "Keep it" in result.buttons:
            yield Click("Keep it", user, result, "Keep it", expects=ROLLED)
    if "Settle" in _summary(table).buttons:
        yield Click("Settle", table.gm, _summary(table), "Settle", expects="all are in")


def quiet_round(table):
    """Everyone rolls on the one card, and the GM reads a player's dice."""
    card = yield from _call_party(table, "wid call", quiet=True)
    for user in table.players:
        label = table.random.choice(list(Attribute)).title()
        yield Click("quiet roll", user, card, label, expects="calls on|called")
    if "Resolve now" in card.buttons:  # it waits for someone's gear
        yield Click("Resolve now", table.gm, card, "Resolve now", expects="called|is over|calls on")
    yield Click("Details", table.anyone(), card, "Details", expects="#")


def fight_round(table):
    card = yield from _call_party(table, "digits fight", quiet=None, rating=3)
    yield from _fight(table, card)


def two_fight_rounds(table):
    yield from fight_round(table)
    card = yield Click("Next round", table.gm, _summary(table), "Next round", expects="Round 2")
    yield from _fight(table, card)
    yield Click("End fight", table.gm, _summary(table), "End fight", expects="📜")


def change_strain(table):
    yield Command(table.anyone(), table.channel, "wid strain", add=1, expects="→")


def look_up(table):
    line, expects = table.random.choice(
        [("character show", "Strain:"), ("game log", "Results"), ("game status", "🎭")]
    )
    yield Command(table.anyone(), table.channel, line, expects=expects)


MIX = {
    challenge_by_dm: 1,
    challenge_on_the_card: 1,
    plain_test: 3,
    gear_test: 1,
    assisted_call: 1,
    two_digits_rounds: 0.5,
    wid_round: 0.5,
    quiet_round: 0.5,
    two_fight_rounds: 0.5,
    change_strain: 1,
    look_up: 1,
}


def endless(table):
    while True:
        (scene,) = table.random.choices(list(MIX), list(MIX.values()))
        yield from scene(table)


def _wid(table, user, command, **options):
    attribute, hits = table.random.choice(list(Attribute)).value, table.random.randint(1, 3)
    return Command(
        user, table.channel, f"wid {command}", attribute=attribute, hits_needed=hits, **options
    )


def _challenge(table, name, where):
    ann, bob = table.pair()
    terms = {"attacker": ann, "defender": bob, "rating": table.random.randint(1, 5)}
    card = yield Command(table.gm, table.channel, "digits challenge", **terms, expects="attacks")
    for user, expects in ((ann, "stays secret"), (bob, "wins|Here comes the reveal")):
        number = str(table.random.randint(1, 10))
        yield Click(name, user, where(card, user), number, expects=expects)


def _call_party(table, line, quiet=False, **options):
    """With `quiet` as None it is a fight's form, in which the one enemy is picked."""
    offer = yield Command(table.gm, table.channel, line, expects=FORM, **options)
    while table.last.answer is not Answer.MODAL:  # a burst made it late
        offer = yield Click("late form", table.gm, offer, "Open the form", expects=FORM)
    second = quiet
    if quiet is None:
        second = [table.last.data["components"][1]["component"]["options"][0]["value"]]
    return (yield Submit("party form", table.last, table.players, second, expects="calls on"))


def _throw_in_round(table, card):
    for user in table.players:
        where = _pad(card, user) if table.random.random() < 0.5 else card
        number = str(table.random.randint(1, 10))
        yield Click("throw in a round", user, where, number, expects="calls on")


def _fight(table, card):
    """Each attacks by DM, and whoever is faced by the foe defends on the same pad."""
    for user, pad in [(user, _pad(card, user)) for user in table.players]:
        while "1" in pad.buttons:
            number = str(table.random.randint(1, 10))
            yield Click("throw in a fight", user, pad, number, expects="⚔️")


def _summary(table):
    for message in reversed(table.channel.messages):
        if "📜" in message.content and "Change…" in message.buttons:
            return message
        if "calls on" in message.content:
            break
    raise RuntimeError("There is no summary yet: the courier has fallen behind the play.")


def _pad(card, user):
    for message in reversed(user.dm.messages):
        if message.buttons.get("1") == card.buttons["1"]:
            return message
    raise RuntimeError(f"{user.name} has no pad yet: the courier has fallen behind the play.")
