"""Mixed play. A scene yields acts, and is sent back the message that answered each."""

from bot.rules.wid import Attribute
from tests.bench.acts import Click, Command
from tests.bench.history import ITEM

ROLLED = r"tests \w+: \W*(Success|Failure)"


def challenge_by_dm(table):
    yield from _challenge(table, "throw by DM", _pad)


def challenge_on_the_card(table):
    yield from _challenge(table, "throw on the card", lambda card, user: card)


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
    ann, bob = table.pair()
    card = yield _wid(table, table.gm, "call", player=ann, expects="calls on")
    yield Click("Assist", bob, card, "Assist", expects="offers to assist")
    yield Click("Roll", ann, card, "Roll", expects="assists, and takes")


def change_strain(table):
    yield Command(table.anyone(), table.channel, "wid strain", add=1, expects="→")


def look_up(table):
    line, expects = table.random.choice([("character show", "Strain:"), ("game log", "Results")])
    yield Command(table.anyone(), table.channel, line, expects=expects)


MIX = {
    challenge_by_dm: 1,
    challenge_on_the_card: 1,
    plain_test: 3,
    gear_test: 1,
    assisted_call: 1,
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


def _pad(card, user):
    for message in reversed(user.dm.messages):
        if message.buttons.get("1") == card.buttons["1"]:
            return message
    raise RuntimeError(f"{user.name} has no pad yet: the courier has fallen behind the play.")
