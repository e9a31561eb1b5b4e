"""Every event against every open thing.

All that is open is Ann's or about her Mara, and each event befalls them. A new thing is one more
`@thing`, which must give its fate in each happening.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import get_args

import pytest

from bot.core import events, pending_forms
from bot.counters import counters
from bot.manage import life_cycle, pausing
from bot.rounds import again
from bot.wid import assists, gear
from tests.support import games
from tests.support.fights import attack, pad_of, start_fight
from tests.support.lives import delete_sheet, forget, import_sheets, is_dead, not_final
from tests.support.posts import offer, rating, seal, write
from tests.support.rounds import (
    CLOSE,
    MISS,
    ROPE,
    WON,
    add,
    details,
    fight,
    free_call,
    quiet_call,
    quiet_roll,
    summary,
    throw,
)
from tests.support.table import HOUR, controls, id_of, labels, text

HAPPENINGS, THINGS = {}, []


def happening(*kinds):
    def note(befall):
        HAPPENINGS[befall.__name__] = befall, kinds
        return befall

    return note


@happening(events.GameEnded)
async def ended(table):
    await games.end(table, table.gm)


@happening(events.PauseChanged)
async def paused(table):
    await table.do(table.gm, "game pause")
    await table.wait(20 * HOUR)


@happening(events.PauseChanged)
async def resumed(table):
    await paused(table)
    await table.do(table.gm, "game pause", duration="off")


@happening(events.PlayerLeft)
async def removed(table):
    await table.do(table.gm, "game edit", remove_player=table.ann)


@happening(events.PlayerExcused)
async def excused(table):
    await table.do(table.gm, "game excuse", player=table.ann)


@happening(events.PlayerForgotten)
async def forgotten(table):
    await forget(table, table.ann)


@happening(events.SheetsDeleted)
async def deleted(table):
    return await delete_sheet(table, table.gm, "Mara")


@happening(events.SheetsReturned)
async def returned(table):
    await import_sheets(table, table.ann, await deleted(table))


@happening(events.SheetsHandedOver, events.CharacterChoiceChanged)
async def handed(table):
    await table.do(table.gm, "character edit", character="Mara", player=table.dan)


@happening(events.SheetsOrCountersChanged)
async def felled(table):
    await table.do(table.gm, "counter change", name="Ogre", set=0)


@happening(events.PlaceLost)
async def lost(table):
    await games.delete(table, table.channel)


@happening(events.PlaceMoved)
async def moved(table):
    """A game takes the place over, from the server's own."""
    await games.start(table, table.gm, "The Heights")


@dataclass
class Control:
    """A button of an open thing, and someone who can use it."""

    table: object
    who: object
    message: object
    label: str

    def __post_init__(self):
        self.custom_id = id_of(self.message, self.label)

    @property
    def is_shown(self):
        backend = self.table.env.backend
        return self.message.channel_id in backend.channels and self.label in labels(self.message)

    async def works(self):
        is_there = self.message.channel_id in self.table.env.backend.channels
        return is_there and not await is_dead(self.table, self.who, self.message, self.custom_id)


class Opener(Control):
    """A button that changes nothing by itself: it works if it brings a form or more controls."""

    async def works(self):
        if self.message.channel_id not in self.table.env.backend.channels:
            return False
        result = await self.table.stale(self.who, self.message, self.custom_id)
        return bool(result.modal or controls(result.response))


@dataclass
class Thing:
    open: Callable
    handlers: tuple
    fates: dict
    says_paused: bool
    sitting: int


def thing(*handlers, works, goes, refuses="", idles="", says_paused=False, sitting=0):
    """After each happening it `works`, `goes`, or stays on show and `refuses`.

    One that `idles` is off show, and a late tap finds nothing to do.
    Things share a table, so one that needs Mara's latest roll takes a `sitting` of its own.
    """

    def note(open_it):
        named = {"works": works, "goes": goes, "refuses": refuses, "idles": idles}
        fates = {name: fate for fate, names in named.items() for name in names.split()}
        THINGS.append(Thing(open_it, handlers, fates, says_paused, sitting))
        return open_it

    return note


WITHOUT_ANN = "ended removed excused forgotten deleted returned"
WHILE_THE_GAME_LASTS = (
    "paused resumed removed excused forgotten deleted returned handed felled moved"
)


@thing(
    gear.on,
    works="paused resumed excused returned felled moved",
    goes="ended removed forgotten deleted handed lost",
)
async def gear_buttons(table):
    return Control(table, table.ann, await table.roll(table.ann, *CLOSE), ROPE)


@thing(
    gear.on,
    pausing.on,
    works="paused resumed excused felled moved",
    goes="ended removed forgotten deleted returned handed lost",
    says_paused=True,
    sitting=1,
)
async def the_wait_for_gear(table):
    card, _ = await not_final(table, table.ann)
    return Control(table, table.gm, card, "Resolve now")


@thing(
    gear.on,
    works="paused resumed excused returned felled moved",
    idles="removed forgotten deleted handed",
    goes="ended lost",
    sitting=2,
)
async def a_summarys_settle(table):
    await table.tap(table.gm, (await not_final(table, table.ann))[0], "Resolve now")
    return Control(table, table.gm, summary(table), "Settle")


@thing(
    assists.on,
    works="paused resumed excused felled moved",
    goes="ended removed forgotten deleted returned handed lost",
    says_paused=True,
)
async def her_offer(table):
    card = await table.do(table.ann, "wid assist", player=table.cat)
    return Control(table, table.cat, card, "Withdraw")


@thing(
    assists.on,
    works="paused resumed handed felled moved",
    goes=f"{WITHOUT_ANN} lost",
    says_paused=True,
)
async def an_offer_to_her_in_a_call(table):
    card = await table.call(table.ann, table.bob)
    return Control(table, table.bob, await table.tap(table.bob, card, "Assist"), "Withdraw")


@thing(
    life_cycle.on,
    pausing.on,
    works="paused resumed handed felled moved",
    goes=f"{WITHOUT_ANN} lost",
    says_paused=True,
)
async def a_wid_call(table):
    return Control(table, table.ann, await free_call(table, table.ann, deadline="2h"), "Pass")


async def _challenge(table):
    return await table.challenge(table.bot, table.ann, npc="Ogre", deadline="2h")


@thing(
    life_cycle.on,
    works="paused resumed moved",
    goes=f"{WITHOUT_ANN} handed felled lost",
    says_paused=True,
)
async def a_challenge(table):
    return Control(table, table.ann, await _challenge(table), "5")


@thing(
    life_cycle.on,
    works="paused resumed moved lost",
    goes=f"{WITHOUT_ANN} handed felled",
    says_paused=True,
)
async def a_challenges_pad(table):
    await _challenge(table)
    return Control(table, table.ann, table.dms(table.ann)[-1], "5")


@thing(
    life_cycle.on,
    works="paused resumed moved",
    goes=f"{WITHOUT_ANN} handed felled lost",
    says_paused=True,
)
async def a_digits_call(table):
    return Control(table, table.ann, await fight(table, table.ann, npc="Ogre", deadline="2h"), "5")


@thing(
    life_cycle.on,
    works="paused resumed moved lost",
    goes=f"{WITHOUT_ANN} handed felled",
    says_paused=True,
)
async def a_digits_calls_pad(table):
    await fight(table, table.ann, npc="Ogre", defend=True, deadline="2h")
    return Control(table, table.ann, table.dms(table.ann)[-1], "5")


@thing(again.on, works=WHILE_THE_GAME_LASTS, goes="ended lost")
async def a_wid_summarys_again(table):
    await table.tap(table.gm, await free_call(table, table.ann, table.bob), "Resolve now")
    return Control(table, table.gm, summary(table), "Again")


@thing(
    again.on,
    works="paused resumed removed excused forgotten deleted returned handed moved",
    refuses="felled",
    goes="ended lost",
)
async def a_digits_summarys_again(table):
    await table.tap(table.gm, await fight(table, table.ann, table.bob, npc="Ogre"), "Resolve now")
    return Control(table, table.gm, summary(table), "Again")


@thing(
    again.on,
    works="paused resumed excused returned moved",
    refuses="removed forgotten deleted handed felled",
    goes="ended lost",
)
async def a_reveals_again(table):
    return Control(
        table, table.gm, await throw(table, table.ann, await _challenge(table), MISS), "Again"
    )


@thing(
    life_cycle.on,
    works="paused resumed moved lost",
    goes=f"{WITHOUT_ANN} handed felled",
    says_paused=True,
    sitting=1,
)
async def a_fights_pad(table):
    await start_fight(table, table.ann, deadline="2h")
    return Control(table, table.ann, pad_of(table, table.ann), "5")


@thing(
    again.on,
    works="paused resumed removed excused forgotten deleted returned handed moved",
    goes="ended felled lost",
    sitting=2,
)
async def a_fights_next_round(table):
    await table.tap(table.gm, await start_fight(table, table.ann, table.bob), "Resolve now")
    return Control(table, table.gm, summary(table), "Next round")


@thing(
    life_cycle.on,
    works="paused resumed moved",
    refuses=f"{WITHOUT_ANN} handed felled",  # a private message cannot be redrawn
    goes="lost",
    sitting=3,
)
async def a_fights_private_pad(table):
    card = await start_fight(table, table.ann, deadline="2h")
    return Control(table, table.ann, await attack(table, table.ann, card, MISS), "5")


@thing(again.on, works=WHILE_THE_GAME_LASTS, goes="ended lost", sitting=4)
async def end_fight(table):
    await table.tap(table.gm, await start_fight(table, table.ann, acts="party"), "Resolve now")
    return Control(table, table.gm, summary(table), "End fight")


@thing(
    gear.on,
    works="paused resumed excused returned felled moved",
    refuses="ended removed forgotten deleted handed",
    goes="lost",
    sitting=3,
)
async def a_quiet_rounds_gear_buttons(table):
    card = await quiet_call(table, table.ann, table.bob, attribute="athleticism")
    return Control(table, table.ann, await quiet_roll(table, table.ann, card, CLOSE), ROPE)


@thing(
    assists.on,
    works="paused resumed handed felled moved",
    refuses=WITHOUT_ANN,
    goes="lost",
    sitting=4,
)
async def a_quiet_rounds_offer_to_her(table):
    card = await quiet_call(table, table.ann, table.bob, attribute="athleticism")
    (offered,) = (await table.bob.click(card, label="Assist")).followups
    return Control(table, table.bob, offered, "Withdraw")


async def _quiet_summary(table, **options):
    card = await quiet_call(table, table.ann, attribute="athleticism", **options)
    await quiet_roll(table, table.ann, card, WON)
    return summary(table)


@thing(again.on, works=WHILE_THE_GAME_LASTS, goes="ended lost", sitting=5)
async def a_summarys_details(table):
    return Opener(table, table.gm, await _quiet_summary(table), "Details")


@thing(again.on, works=WHILE_THE_GAME_LASTS, goes="ended lost", sitting=5)
async def a_summarys_change(table):
    return Opener(table, table.gm, await _quiet_summary(table), "Change…")


@thing(again.on, works=WHILE_THE_GAME_LASTS, goes="ended lost", sitting=5)
async def a_summarys_apply(table):
    await add(table, "Flood", 9)
    return Control(table, table.gm, await _quiet_summary(table, danger="Flood"), "Apply 1 hit")


async def _her_details(table):
    return await table.tap(table.gm, await _quiet_summary(table), "Details")


@thing(again.on, works=WHILE_THE_GAME_LASTS, refuses="ended", goes="lost", sitting=5)
async def amend_in_details(table):
    return Opener(table, table.gm, await _her_details(table), "Amend…")


@thing(again.on, works=WHILE_THE_GAME_LASTS, refuses="ended", goes="lost", sitting=5)
async def void_in_details(table):
    return Control(table, table.gm, await _her_details(table), "Void")


@thing(
    life_cycle.on,
    works="paused resumed handed felled moved",
    refuses=WITHOUT_ANN,
    goes="lost",
    sitting=4,
)
async def excuse_in_details(table):
    card = await quiet_call(table, table.ann, table.cat)
    return Control(table, table.gm, await details(table, table.gm, card, "Mara"), "Excuse")


@thing(
    life_cycle.on,
    works="paused resumed excused moved",
    goes="ended removed forgotten deleted returned handed felled lost",
    says_paused=True,
    sitting=3,
)
async def a_sealed_throw(table):
    card = await seal(table, table.ann, npc="Ogre", defend=True)
    return Control(table, table.gm, card, rating(card))


@thing(
    pending_forms.on,
    works="paused resumed excused deleted returned handed felled moved",
    refuses="ended removed forgotten",
    goes="lost",
    sitting=3,
)
async def a_sealed_throws_pad(table):
    return Control(table, table.ann, await table.do(table.ann, "digits throw"), "5")


@thing(works=f"{WHILE_THE_GAME_LASTS} ended", goes="lost", sitting=2)
async def what_roll_for_this_offers(table):
    """It holds nothing but its post, so it is as good as a new command."""
    offered = await offer(table, table.ann, await write(table, table.ann))
    return Opener(table, table.ann, offered, "Throw")


@thing(
    pending_forms.on,
    works="paused resumed excused deleted returned handed felled moved",
    refuses="ended removed forgotten",  # a private message cannot be redrawn
    goes="lost",
)
async def an_import_preview(table):
    file = "party.csv", b"name,athleticism,composure,reasoning\nZed,1,2,3\n"
    preview = await table.do(table.ann, "character import", file=file)
    return Control(table, table.ann, preview, "Import")


@dataclass
class _Name:
    """A counter has no button. It holds its name for as long as it has a place."""

    table: object

    @property
    def is_shown(self):
        return bool(
            self.table.query(
                "SELECT 1 FROM counters WHERE name = 'Tide' AND parent_id AND NOT removed"
            )
        )

    async def works(self):
        return self.is_shown


@thing(
    counters.on,
    works=WHILE_THE_GAME_LASTS,
    goes="ended lost",
)
async def a_counters_name(table):
    await add(table, "Tide", 6)
    return _Name(table)


def test_every_event_happens_here():
    assert {kind for _, kinds in HAPPENINGS.values() for kind in kinds} == {*get_args(events.Event)}


def test_every_handler_has_a_thing_here():
    assert {each for it in THINGS for each in it.handlers} == set(life_cycle.OPEN_THINGS)


def test_every_thing_has_a_fate_in_every_happening():
    assert [it.open.__name__ for it in THINGS if it.fates.keys() != HAPPENINGS.keys()] == []


@pytest.mark.parametrize("sitting", sorted({each.sitting for each in THINGS}))
@pytest.mark.parametrize("name", HAPPENINGS)
async def test_each_thing_meets_its_fate(table, name, sitting):
    if name != "moved":
        await games.start(table, table.gm, "The Deep")
    await table.create(table.ann, "Mara", item="Rope", points=99)
    await table.create(table.bob, "Bo", points=99)
    await add(table, "Ogre", 20, damage=1)
    things = {each.open.__name__: each for each in THINGS if each.sitting == sitting}
    opened = {key: await each.open(table) for key, each in things.items()}

    await HAPPENINGS[name][0](table)
    await table.wait(1)

    shown = {key: each.is_shown for key, each in opened.items()}
    for key in (key for key, each in things.items() if each.says_paused and shown[key]):
        assert ("paused" in text(opened[key].message).lower()) == (name == "paused"), key
    fates = [["goes", "idles"], ["refuses", "works"]]
    met = {key: fates[shown[key]][await each.works()] for key, each in opened.items()}
    assert met == {key: each.fates[name] for key, each in things.items()}
