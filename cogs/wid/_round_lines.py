"""A player's line on a WiD call's card and summary: the name, the outcome, then the figures."""

from bot.game.prompts import Seat, SeatState
from bot.game.text import shortened
from bot.game.wid.calls import Ask, Standing
from bot.game.wid.results import Gear, Result
from bot.language import tr, tr_count
from bot.rules import wid
from cogs.ui import chase, posts, scores, strain, words
from cogs.ui.words import bold, escape, labelled, listed

# In characters, so that ten players with the longest of everything still fit one message.
_NAME_SHOWN = 20
_REASON_SHOWN = 40


def line(standing: Standing, seat: Seat) -> str:
    is_quiet = standing.call.quiet
    if result := standing.result_of(seat):
        mark = "✅" if result.score.success else "❔" if result.is_provisional else "❌"
        said = _in_full(standing, result) if is_quiet else _in_brief(result)
        return " · ".join([f"{mark} {said}", *posts.linked(result, result.post_id)])
    acting, helped = standing.acting(seat), [_name(it.name) for it in standing.helped_by(seat)]
    if helped:
        cost = f" · {_strain(standing, acting.character_id)}" if is_quiet else ""
        return labelled(
            f"🤝 {chase.seated(acting)}", tr("assisted {names}", names=listed(helped)) + cost
        )
    if seat.state is SeatState.ASSISTED:
        return labelled(f"🤝 {chase.seated(acting)}", tr("offered to assist"))
    said = chase.unplayed(seat, tr("to roll" if Ask.of(standing.call).attribute else "to act"))
    helpers = (
        it.helper_name for it in standing.offers if is_quiet and it.player_id == seat.player_id
    )
    return " · ".join([said, *(tr("{name} will assist", name=_name(each)) for each in helpers)])


def told(result: Result) -> str:
    return labelled(bold(result.name), strain.outcome(result.score.success, result.score.strain))


def hits(count: int) -> str:
    return tr_count("{count} hit", "{count} hits", count)


def _in_brief(result: Result) -> str:
    said = f"{told(result)} (#{result.number})"
    return tr("{result}, not final", result=said) if result.is_provisional else said


def _in_full(standing: Standing, result: Result) -> str:
    """All of a result that has no card of its own."""
    outcome = _outcome(result)
    dice = " ".join(scores.faces(result.score))
    if Ask.of(standing.call).attribute != result.attribute:
        dice = f"{words.attribute(result.attribute)} {dice}"
    parts = [
        tr("{result}, not final", result=outcome) if result.is_provisional else outcome,
        _strain(standing, result.character_id),
        dice,
        *_circumstances(standing, result),
    ]
    return labelled(bold(result.name), f"{' · '.join(parts)} (#{result.number})")


def _outcome(result: Result) -> str:
    scored = hits(result.score.hits)
    if result.score.success:
        return tr("**Success**, {hits}", hits=scored)
    if result.score.hits:  # once the card has shrunk, nothing else says why that was too few
        return tr("**Failure**, {hits} of {needed} needed", hits=scored, needed=result.hits_needed)
    return tr("**Failure**, {hits}", hits=scored)


def _circumstances(standing: Standing, result: Result) -> list[str]:
    aids = [_name(each) for each in result.names(result.gear & ~Gear.CAUTION)]
    if result.helper_name:
        helper_id, helper = result.helper_character_id, _name(result.helper_name)
        is_outsider = helper_id in standing.outside_helpers
        aids.append(f"{helper} ({_strain(standing, helper_id)})" if is_outsider else helper)
    said = [tr("with {aids}", aids=listed(aids))] if aids else []
    said += [tr("rolled for them")] * (result.absent or result.proxy_id is not None)
    said += [tr("amended")] * (result.corrected_by is not None)
    if result.reason not in ("", standing.call.note):
        said.append(tr("“{text}”", text=escape(shortened(result.reason, _REASON_SHOWN))))
    return said


def _strain(standing: Standing, character_id: int | None) -> str:
    """A character's strain before and after all that the round has cost them."""
    cost = after = 0
    for each in sorted(standing.rolled, key=lambda it: it.number):
        if each.character_id == character_id:
            cost, after = cost + each.score.strain, each.strain_total
        elif each.helper_character_id == character_id:
            cost, after = cost + wid.HELPER_STRAIN, each.helper_total
    if not cost:
        return strain.cost(0)
    sheet = standing.totals.sheets.get(character_id) if standing.totals else None
    now = sheet.strain if sheet else after
    if now != after or after < cost:  # something besides the round has moved it
        return tr("{cost}, now {strain}", cost=strain.cost(cost), strain=now)
    return tr("strain {before} → {after}", before=after - cost, after=after)


def _name(name: str) -> str:
    return escape(shortened(name, _NAME_SHOWN))
