ALTER TABLE counters ADD COLUMN rating INTEGER;
ALTER TABLE counters ADD COLUMN attack_rating INTEGER;
ALTER TABLE counters ADD COLUMN note TEXT NOT NULL DEFAULT '';

-- A counter named like a group's member is in that group.
UPDATE counters AS it SET group_name = coalesce((
    SELECT group_name FROM counters
    WHERE game_id = it.game_id AND group_name <> ''
      AND (home_id = it.home_id OR game_id NOT IN (SELECT id FROM servers))
      AND lower(group_name) || ' ' = lower(rtrim(it.name, '0123456789'))
), '') WHERE group_name = '';

-- What a game's counters were added as, so that a GM need not type it again. The newest is last.
CREATE TABLE counter_kinds (
    id            INTEGER PRIMARY KEY,
    game_id       INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    home_id       INTEGER NOT NULL,
    thread_id     INTEGER,  -- set if it was added in a private thread
    name          TEXT NOT NULL,
    total_points  INTEGER NOT NULL,
    damage        INTEGER,
    rating        INTEGER,
    attack_rating INTEGER,
    note          TEXT NOT NULL DEFAULT '',
    hidden        INTEGER NOT NULL
);
CREATE INDEX counter_kinds_by_game ON counter_kinds (game_id);
INSERT INTO counter_kinds (game_id, home_id, thread_id, name, total_points, damage, hidden)
SELECT game_id, min(home_id), max(thread_id), iif(group_name = '', name, group_name) AS kind,
       min(total_points), min(damage), max(hidden)
FROM counters GROUP BY game_id, kind ORDER BY min(position);
