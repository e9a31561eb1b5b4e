"""How strain and outcomes are worded, wherever they appear."""

from collections.abc import Iterable

from bot.game.characters.ledger import Shift
from bot.language import tr, tr_count
from cogs.ui.words import bold


def outcome(success: bool, strain: int) -> str:
    if success:
        return tr("**Success**, {cost}", cost=cost(strain))
    return tr("**Failure**, {cost}", cost=cost(strain))


def cost(strain: int) -> str:
    return tr_count("{count} strain", "{count} strain", strain) if strain else tr("no strain")


def alert(name: str, strain: int, threshold: int | None) -> str:
    if not name or threshold is None or strain < threshold:
        return ""
    return "⚠️ " + tr(
        "{name} has reached the strain alert of {alert}.", name=bold(name), alert=threshold
    )


def shifts(changed: Iterable[Shift], threshold: int | None) -> list[str]:
    return [_shift(each, threshold) for each in changed]


def _shift(shift: Shift, threshold: int | None) -> str:
    name, before, after = bold(shift["name"]), shift["before"], shift["after"]
    if before == after:
        said = tr("{name}: strain stays {strain}", name=name, strain=after)
    else:
        said = tr("{name}: strain {before} → {after}", name=name, before=before, after=after)
    if threshold and after >= threshold:
        return f"{said} ⚠️ " + tr("(the alert is at {alert})", alert=threshold)
    return said
