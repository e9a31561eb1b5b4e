"""What the tests of quick games share."""

PAD = [*map(str, range(1, 11)), "Random", "Cancel"]


def kept(table):
    timers = table.query("SELECT subject_id FROM timers WHERE kind = 'expire_quick_game'")
    games = table.query("SELECT id FROM quick_games")
    assert sorted(timers) == sorted(games)
    return len(games)


def block_an_answer(table):
    table.env.inject_error("POST", "/interactions/*", status=400, code=200000, times=1)
