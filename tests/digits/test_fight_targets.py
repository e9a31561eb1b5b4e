"""Who strikes whom: evenly in each round, and with no favourite over many."""

import random
import re
from collections import Counter
from itertools import combinations

import pytest

from bot.rules import digits
from tests.support.fights import change_round, line_of, start_fight
from tests.support.rounds import add, arm_party, party, summary
from tests.support.table import text

NAMES = ("Mara", "Bo", "Cy", "Dee")


def spread(counts):
    return max(counts) - min(counts)


def test_deals_that_carry_on_from_each_other_are_even_singly_and_together():
    seeded = random.Random(18)
    for _ in range(300):
        players, start, total = seeded.randint(1, 10), 0, Counter()
        for _ in range(8):
            enemies = seeded.randint(1, 25)
            dealt = digits.deal(enemies, players, start)
            total.update(dealt)
            start = dealt[-1] + 1
            assert (len(dealt), total.keys() <= set(range(players))) == (enemies, True)
            assert spread([dealt.count(each) for each in range(players)]) <= 1
            assert spread([total[each] for each in range(players)]) <= 1


@pytest.mark.parametrize("seed", range(3))
async def test_no_player_is_favoured_as_the_party_and_its_enemies_change(table, seed):
    seeded, players = random.Random(seed), dict(zip(NAMES, party(table), strict=True))
    await arm_party(table)
    await add(table, "Rat", 999, count=7)
    leads = {}  # for each pair, one's lead in strikes after each round since either was out
    for at in range(12):
        present = [*NAMES[:2], *seeded.sample(NAMES[2:], seeded.randint(0, 2))]
        seeded.shuffle(present)
        rats = [f"Rat {each}" for each in seeded.sample(range(1, 8), seeded.randint(1, 7))]
        acts = seeded.choice(["both", "both", "enemies", "party"])
        opening = change_round if at else start_fight
        card = await opening(table, *map(players.get, present), enemies=rats, acts=acts)
        await table.tap(table.gm, card, "Resolve now")

        strike = r"(Rat \d) (?:misses|hits)"
        met = {name: len(re.findall(strike, line_of(summary(table), name))) for name in present}
        struck = re.findall(strike, text(summary(table)))
        assert sorted(struck) == ([] if acts == "party" else sorted(rats))
        assert spread(met.values()) <= 1
        leads = {pair: leads.get(pair, [0]) for pair in combinations(sorted(present), 2)}
        for (one, other), lead in leads.items():
            lead.append(lead[-1] + met[one] - met[other])
            assert spread(lead) <= 1
