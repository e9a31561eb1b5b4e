"""Rolling a test. The dice, the roller's strain and the helper's are one transaction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.game import outbox, prompts, servers, text
from bot.game.characters import ledger, roster
from bot.game.characters.ledger import Cause
from bot.game.characters.roster import Venue
from bot.game.characters.sheet import Character
from bot.game.owed import Kind
from bot.game.prompts import Prompt, Seat, SeatState
from bot.game.refusal import Refusal
from bot.game.turn import Actor, Turn, new_id
from bot.game.wid import calls, offers, results
from bot.game.wid.calls import Ask
from bot.game.wid.offers import OfferStatus
from bot.game.wid.results import Gear, Result
from bot.rules import wid


@dataclass(frozen=True)
class _Attempt:
    character: Character
    ask: Ask
    call: Prompt | None
    gear: Gear = Gear.NONE
    proxy_id: int | None = None
    absent: bool = False


async def take_test(
    turn: Turn, actor: Actor, name: str | None, ask: Ask, *, expertise: bool, items: Sequence[str]
) -> None:
    """Roll now. If the player is called here on this attribute, this is their answer."""
    character = await roster.changeable(turn, actor, name)
    gear = _declare(character, expertise, items)
    called = await prompts.calls_on(turn, character.player_id, actor.channel_id)
    call = next((each for each in called if Ask.of(each).attribute is ask.attribute), None)
    proxy_id = None if character.player_id == actor.id else actor.id
    await _roll(
        turn, actor, _Attempt(character, Ask.of(call) if call else ask, call, gear, proxy_id)
    )
    if call and (seat := call.seat_of(character.player_id)):
        await calls.fill(turn, call, [replace(seat, state=SeatState.ANSWERED)])


async def answer_call(turn: Turn, actor: Actor, call_id: int, character_id: int | None) -> None:
    """The Roll button. `character_id` is the answer to "Which character?"."""
    call = await prompts.clicked(turn, call_id, actor.guild_id)
    seat = call.seat_of(actor.id)
    if seat is None:
        raise Refusal(f"You weren't called in #{call.number}. You can Assist, or use `/wid test`.")
    call.require_open()
    if seat.state is SeatState.SKIPPED:
        raise Refusal(f"You were skipped in #{call.number}. You can still roll with `/wid test`.")
    if seat.state is not SeatState.AWAITED:
        raise Refusal(f"You've already rolled for #{call.number}. Your gear is on your result.")
    chosen = await roster.by_id(turn, character_id)
    if character_id and not chosen:
        raise Refusal("That character has been deleted. Tap Roll again.")
    character = await roster.own(turn, actor, chosen.name if chosen else None)
    if chosen:
        await roster.put_in_use(turn, actor, character)
    await _roll(turn, call, _Attempt(character, Ask.of(call), call))
    await calls.fill(turn, call, [replace(seat, state=SeatState.ANSWERED)])


async def resolve(turn: Turn, call: Prompt) -> None:
    """Stop waiting. Only a GM's call may cost the absent strain; any other skips them."""
    playing = await roster.in_play(turn, call, call.player_ids) if call.by_gm else {}
    seats: list[Seat] = []
    for seat in call.awaited:
        character = playing.get(seat.player_id) if seat.player_id else None
        if character:
            # Read afresh: helping with the last roll may have changed this one's strain.
            character = await roster.by_id(turn, character.id) or character
            await _roll(turn, call, _Attempt(character, Ask.of(call), call, absent=True))
        seats.append(replace(seat, state=SeatState.ABSENT if character else SeatState.SKIPPED))
    await calls.fill(turn, call, seats)


def _declare(character: Character, expertise: bool, items: Sequence[str]) -> Gear:
    if expertise and not character.expertise:
        raise Refusal(
            "{name} has no expertise on their sheet. Add one with `/character edit`.",
            name=character.name,
        )
    gear = Gear.EXPERTISE if expertise else Gear.NONE
    carried = {Gear.ITEM: character.item, Gear.SECOND_ITEM: character.second_item}
    for typed in items:
        matches = [
            piece for piece, item in carried.items() if item and text.key(item) == text.key(typed)
        ]
        if not matches:
            raise Refusal(
                "{name} has no item called “{item}”. They carry {items}; "
                "`/character edit` changes that.",
                name=character.name,
                item=text.shortened(text.one_line(typed)),
                items=" and ".join(character.items) or "nothing",
            )
        unused = [piece for piece in matches if piece not in gear]
        if not unused:
            raise Refusal("Each item works once a test. Name it once, or name the other item.")
        gear |= unused[0]
    return gear


async def _roll(turn: Turn, venue: Venue, attempt: _Attempt) -> None:
    character = attempt.character
    offer = await offers.waiting_for(turn, character.player_id, venue.channel_id, attempt.call)
    helper = await roster.by_id(turn, offer.character_id) if offer else None
    result = await _throw_dice(turn, venue, attempt, helper)
    strain = result.score.strain
    result = replace(result, strain_total=character.strain + strain)
    await results.store(turn, result)
    costs = [ledger.cost(turn, character, strain, Cause.TEST, result.number)]
    if offer and helper:
        costs.append(ledger.cost(turn, helper, wid.HELPER_STRAIN, Cause.ASSIST, result.number))
        await offers.close(turn, offer, OfferStatus.USED)
    await ledger.record(turn, *costs)
    rolled_for = character.player_id if attempt.absent or attempt.proxy_id else None
    outbox.post_card(turn, Kind.RESULT, result, pings=[rolled_for, result.helper_id], state=result)


async def _throw_dice(
    turn: Turn, venue: Venue, attempt: _Attempt, helper: Character | None
) -> Result:
    character, call = attempt.character, attempt.call
    number, settings = await servers.take_number(turn, venue.guild_id)
    return Result(
        id=new_id(),
        guild_id=venue.guild_id,
        number=number,
        channel_id=venue.channel_id,
        home_id=venue.home_id,
        created_at=turn.now,
        player_id=character.player_id,
        character_id=character.id,
        name=character.name,
        rank=character.rank(attempt.ask.attribute),
        **vars(attempt.ask),
        dice=tuple(turn.roll(wid.SIDES) for _ in range(wid.pool_size(assisted=bool(helper)))),
        expertise=character.expertise,
        item=character.item,
        second_item=character.second_item,
        declared=attempt.gear,
        gear=attempt.gear,
        strain_alert=settings.strain_alert,
        helper_id=helper.player_id if helper else None,
        helper_character_id=helper.id if helper else None,
        helper_name=helper.name if helper else "",
        helper_total=helper.strain + wid.HELPER_STRAIN if helper else 0,
        call_id=call.id if call else None,
        call_number=call.number if call else None,
        caller_id=call.caller_id if call else None,
        proxy_id=attempt.proxy_id,
        absent=attempt.absent,
    )
