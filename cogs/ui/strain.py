"""How strain and outcomes are worded, wherever they appear."""

from collections.abc import Iterable

from bot.game.characters.ledger import Shift
from cogs.ui.words import bold


def outcome(success: bool, strain: int) -> str:
    return f"**{'Success' if success else 'Failure'}**, {cost(strain)}"


def cost(strain: int) -> str:
    return f"{strain or 'no'} strain"


def alert(name: str, strain: int, threshold: int | None) -> str:
    if not name or threshold is None or strain < threshold:
        return ""
    return f"⚠️ {bold(name)} has reached the strain alert of {threshold}."


def shifts(changed: Iterable[Shift], threshold: int | None) -> list[str]:
    return [_shift(each, threshold) for each in changed]


def _shift(shift: Shift, threshold: int | None) -> str:
    before, after = shift["before"], shift["after"]
    moved = f"stays {after}" if before == after else f"{before} → {after}"
    flag = f" ⚠️ (the alert is at {threshold})" if threshold and after >= threshold else ""
    return f"{bold(shift['name'])}: strain {moved}{flag}"
