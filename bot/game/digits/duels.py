"""Opening a challenge: afresh, or with Again as the next of its fight."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game import calling, permissions, prompts, scopes, text
from bot.game.calling import Deadline
from bot.game.characters import roster
from bot.game.counters import counter as counters
from bot.game.digits import pads
from bot.game.digits.challenges import Terms
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.refusal import Refusal
from bot.game.turn import FORGOTTEN, Actor, Turn


async def start(
    turn: Turn,
    actor: Actor,
    sides: tuple[int | None, int | None],
    terms: Terms,
    *,
    npc: str,
    stakes: str,
    deadline: Deadline,
) -> None:
    """`sides` is the attacker, then the defender. None is the bot."""
    if sides[0] == sides[1]:
        raise Refusal("Nobody can play both sides. Choose a different attacker or defender.")
    npc = text.within(text.NAME_LIMIT, "An NPC's name", npc)
    stakes = text.within(text.NOTE_LIMIT, "The stakes", stakes)
    npc_side = None if None in sides else actor.id
    if npc and npc_side not in sides:
        raise Refusal("`npc` names my side or yours, and neither of us is in this. Leave it out.")
    seats = await _seats(turn, actor, sides, npc, npc_side)
    strikes_npc = npc and npc_side == sides[1] and (terms.damage or seats[0].damage)
    if npc and permissions.is_gm(await scopes.of(turn, actor)):
        usable = await counters.usable(turn, actor)
        if strikes_npc:
            counters.refuse_unknown(npc, usable)
        elif not terms.damage or "," in npc:  # a list is never just a name
            counters.refuse_misspelt(npc, usable)
    await _open(turn, actor, seats, terms, stakes, deadline)


async def _seats(
    turn: Turn, actor: Actor, sides: Sequence[int | None], npc: str, npc_side: int | None
) -> list[Seat]:
    """Each side as the NPC, its player's character, or just its player."""
    scope = await scopes.of(turn, actor)
    playing = await roster.cast(turn, actor, filter(None, sides))
    seats = []
    for player_id in sides:
        seat = Seat(position=0, player_id=player_id, nickname=actor.nickname_of(player_id))
        character = playing.get(player_id or 0)
        if npc and player_id == npc_side:
            seat = await as_npc(turn, actor, seat, npc)
        elif character and not permissions.merely_keeps(scope, character):
            seat = replace(seat.taken_by(character), damage=character.damage)
        seats.append(seat)
    return seats


async def as_npc(turn: Turn, actor: Actor, seat: Seat, name: str) -> Seat:
    """Seat an NPC, as the counter of that name if there is one."""
    found = counters.called(name, await counters.usable(turn, actor))
    if not found:
        return replace(seat, name=name)
    counter = next((each for each in found if each.stands), found[0])
    if text.key(counter.name) != text.key(name):
        raise Refusal(
            "{name} is a group. Name one of it, such as {one}, or use `/digits call`.",
            name=counter.group_name,
            one=counter.name,
        )
    if not counter.stands:
        raise Refusal("{name} is down. `/counter change` can raise it.", name=counter.name)
    await counters.make_known(turn, actor, [counter])
    damage = counter.damage_for(await scopes.of(turn, actor))
    return replace(
        seat, name=counter.name, counter_id=counter.id, hidden=counter.hidden, damage=damage
    )


async def again(turn: Turn, actor: Actor, challenge_id: int, *, swap: bool) -> None:
    """Go on with a fight: a new challenge with the same characters, rating and stakes."""
    last = await prompts.clicked(turn, challenge_id, actor.guild_id)
    await calling.require_sequel_rights(turn, actor, last, "/digits challenge")
    seats = [await _once_more(turn, actor, seat) for seat in last.seats]
    terms = replace(Terms.of(last), swapped=Terms.of(last).swapped != swap)
    await _open(turn, actor, seats[::-1] if swap else seats, terms, last.note, last.span, last)


async def _once_more(turn: Turn, actor: Actor, last: Seat) -> Seat:
    """A side as it was, with its character's or counter's present name and damage."""
    game = await roster.game_at(turn, actor)
    if last.player_id == FORGOTTEN or (last.player_id in game.gone and last.player_id != actor.id):
        raise Refusal("One of its players has left. Start afresh with `/digits challenge`.")
    seat = Seat(position=0, player_id=last.player_id, nickname=last.nickname, name=last.name)
    if last.character_id:
        character = await roster.by_id(turn, last.character_id)
        if (
            character
            and character.player_id == last.player_id
            and roster.may_act_in(game, character)
        ):
            if character.is_down:
                raise Refusal(
                    "{name} is down. `/digits points` can heal them.", name=character.name
                )
            return replace(seat.taken_by(character), damage=character.damage)
    elif not last.counter_id or counters.called(last.name, await counters.usable(turn, actor)):
        return await as_npc(turn, actor, seat, last.name) if last.name else seat
    raise Refusal(
        "{name} is deleted, has changed hands or has left. Start afresh with `/digits challenge`.",
        name=last.name,
    )


async def _open(
    turn: Turn,
    actor: Actor,
    sides: list[Seat],
    terms: Terms,
    stakes: str,
    deadline: Deadline,
    after: Prompt | None = None,
) -> None:
    """`sides` is the attacker, then the defender, each with its own damage."""
    own, typed = sides[0].damage, terms.damage
    damage = (own or typed) if terms.swapped else (typed or own)
    seats = [
        replace(
            seat,
            position=position,
            damage=None if position else damage,
            # The bot is always ready. It throws at the reveal: one secret fewer to keep.
            state=SeatState.AWAITED if seat.player_id else SeatState.ANSWERED,
        )
        for position, seat in enumerate(sides)
    ]
    challenge = await calling.open_prompt(
        turn,
        actor,
        "challenge",
        seats=seats,
        terms=vars(replace(terms, hidden=any(seat.hidden for seat in seats))),
        note=stakes,
        deadline=deadline,
        after=after,
    )
    await pads.deal(turn, challenge, Kind.PAD, challenge)
