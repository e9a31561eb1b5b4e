"""A server's characters: finding them, who plays which, and who may change them."""

from bot.game.characters.roster.choosing import answer, choose, put_in_use, recast, use
from bot.game.characters.roster.finding import by_id, by_ids, find, listed, named, of_game, suggest
from bot.game.characters.roster.playing import (
    Venue,
    WhichCharacter,
    acting,
    cast,
    game_at,
    in_play,
    may_act_in,
    own,
    require_in_game,
)
from bot.game.characters.roster.rights import (
    beyond_disposal,
    changeable,
    deletable,
    may_change,
    of_party,
    require_disposal,
    require_rights,
    within_rights,
)

__all__ = [
    "Venue",
    "WhichCharacter",
    "acting",
    "answer",
    "beyond_disposal",
    "by_id",
    "by_ids",
    "cast",
    "changeable",
    "choose",
    "deletable",
    "find",
    "game_at",
    "in_play",
    "listed",
    "may_act_in",
    "may_change",
    "named",
    "of_game",
    "of_party",
    "own",
    "put_in_use",
    "recast",
    "require_disposal",
    "require_in_game",
    "require_rights",
    "suggest",
    "use",
    "within_rights",
]
