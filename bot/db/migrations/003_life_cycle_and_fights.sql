-- Set if its subject's first card links to it, and so is redrawn once this one is posted.
ALTER TABLE messages ADD COLUMN is_linked INTEGER NOT NULL DEFAULT 0;

-- A timer with a game is one of that game's clocks, and stands still from `held_at`.
ALTER TABLE timers ADD COLUMN game_id INTEGER;
ALTER TABLE timers ADD COLUMN home_id INTEGER;
ALTER TABLE timers ADD COLUMN held_at INTEGER;
DROP INDEX timers_by_time;
CREATE INDEX timers_by_time ON timers (due_at) WHERE held_at IS NULL;
CREATE INDEX timers_by_game ON timers (game_id) WHERE game_id IS NOT NULL;

-- In format 2, a timer that fell due in a pause was deleted, and set again at the resumption.
INSERT OR IGNORE INTO timers (subject_id, chore, due_at)
SELECT id, chore, due_at FROM (
    SELECT id, held_at, status, 'remind' AS chore, remind_at AS due_at FROM prompts
    UNION ALL SELECT id, held_at, status, 'deadline', max(deadline_at, held_at + 1) FROM prompts
    UNION ALL SELECT id, held_at, status, 'stall', 2 * remind_at - opened_at FROM prompts
              WHERE coalesce(2 * remind_at - opened_at < deadline_at - 1, 1))
WHERE status = 'open' AND due_at > held_at;
UPDATE timers SET game_id = prompts.game_id, home_id = prompts.home_id,
    held_at = max(prompts.held_at, iif(chore = 'sum_up', due_at - 600, 0))
FROM prompts WHERE prompts.id = subject_id;
UPDATE timers SET game_id = offers.game_id, home_id = offers.home_id,
    held_at = iif(pause_id IS NOT NULL AND coalesce(paused_home_id = offers.home_id, 1),
                  max(due_at - 30 * 86400, coalesce(
                      (SELECT min(created_at) FROM messages WHERE subject_id = pause_id), 0)),
                  NULL)
FROM offers JOIN games ON games.id = offers.game_id WHERE offers.id = subject_id;

ALTER TABLE drafts ADD COLUMN game_id INTEGER;
CREATE INDEX drafts_by_game ON drafts (game_id) WHERE game_id IS NOT NULL;

-- `has_buttons` alone now says whether a test's gear is open.
UPDATE tests SET settled = 1 WHERE corrected_by IS NOT NULL AND NOT void;
UPDATE tests SET has_buttons = 0 WHERE has_buttons AND (
    settled OR void
    OR NOT EXISTS (SELECT 1 FROM characters WHERE id = character_id AND player_id = tests.player_id)
    OR (SELECT ended FROM games WHERE id = game_id)
    OR (SELECT gone FROM members WHERE game_id = tests.game_id AND player_id = tests.player_id));
CREATE INDEX tests_with_buttons_by_game ON tests (game_id) WHERE has_buttons;

-- A sequel that came to nothing no longer counts: whatever followed it takes its place.
CREATE INDEX prompts_by_sequel ON prompts (sequel_id) WHERE sequel_id IS NOT NULL;
CREATE TEMP TABLE dead_ends AS SELECT id, sequel_id FROM prompts
WHERE status IN ('cancelled', 'void') AND id IN (SELECT sequel_id FROM prompts)
  AND NOT EXISTS (SELECT 1 FROM tests WHERE call_id = prompts.id AND NOT void)
  AND NOT EXISTS (SELECT 1 FROM prompts AS its WHERE call_id = prompts.id AND status = 'done');
CREATE INDEX dead_ends_by_id ON dead_ends (id);
UPDATE messages SET owed = 1, version = version + 1
WHERE kind IN ('all_in', 'digits_summary') AND is_card
  AND subject_id IN (SELECT id FROM prompts WHERE sequel_id IN (SELECT id FROM dead_ends));
WITH RECURSIVE onward (id, next_id) AS (
    SELECT id, sequel_id FROM prompts WHERE sequel_id IN (SELECT id FROM dead_ends)
    UNION SELECT onward.id, sequel_id FROM onward JOIN dead_ends ON dead_ends.id = next_id)
UPDATE prompts SET sequel_id = next_id FROM onward
WHERE onward.id = prompts.id AND NOT EXISTS (SELECT 1 FROM dead_ends WHERE id = next_id);
DROP TABLE dead_ends;
CREATE INDEX prompts_over ON prompts (game_id, number) WHERE status <> 'open' AND call_id IS NULL;

-- Those of a round's party whom Again left out of it.
CREATE TABLE sitting_out (
    prompt_id INTEGER NOT NULL REFERENCES prompts ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    nickname  TEXT NOT NULL,
    why       TEXT NOT NULL,
    PRIMARY KEY (prompt_id, player_id)
) WITHOUT ROWID;
CREATE INDEX sitting_out_by_player ON sitting_out (player_id);

-- The sheets that were in a named game until their player left it, or until it ended.
CREATE TABLE former_sheets (
    character_id INTEGER NOT NULL,  -- in characters or in deleted_characters
    game_id      INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    PRIMARY KEY (character_id, game_id)
) WITHOUT ROWID;
CREATE INDEX former_sheets_by_game ON former_sheets (game_id);
INSERT INTO former_sheets SELECT * FROM (
    SELECT character_id, game_id FROM tests WHERE game_id <> guild_id
    UNION SELECT helper_character_id, game_id FROM tests WHERE game_id <> guild_id
    UNION SELECT character_id, game_id FROM seats JOIN prompts ON id = prompt_id
          WHERE game_id <> guild_id
    EXCEPT SELECT character_id, game_id FROM game_sheets)
WHERE character_id IN (SELECT id FROM characters UNION ALL SELECT id FROM deleted_characters)
  AND game_id IN (SELECT id FROM games);

-- Where a deleted sheet was, for it to go back to. The lists hold its rows of those two tables.
ALTER TABLE deleted_characters ADD COLUMN game_sheets TEXT NOT NULL DEFAULT '[]';  -- JSON
ALTER TABLE deleted_characters ADD COLUMN in_use TEXT NOT NULL DEFAULT '[]';  -- JSON
ALTER TABLE deleted_characters ADD COLUMN points INTEGER NOT NULL DEFAULT 0;
UPDATE deleted_characters SET
    game_sheets = (SELECT json_group_array(json_array(game_id, NULL)) FROM former_sheets
                   WHERE character_id = deleted_characters.id),
    points = coalesce((
        SELECT amount + (SELECT coalesce(sum(delta), 0) FROM point_entries AS later
                         WHERE owner_id = latest.owner_id AND id > latest.id)
        FROM point_entries AS latest WHERE owner_id = deleted_characters.id AND operation = 'set'
        ORDER BY id DESC LIMIT 1), 0);

-- The gear that a GM has ruled on, which its player can no longer change.
ALTER TABLE tests ADD COLUMN ruled INTEGER NOT NULL DEFAULT 0;

-- The totals as a round left them. An earlier round has those that its own results gave.
ALTER TABLE prompts ADD COLUMN record TEXT NOT NULL DEFAULT '{}';  -- JSON
UPDATE prompts SET record = (
    SELECT json_group_object(id, json_object(
        'strain', strain, 'points', 0, 'total_points', 0, 'ranked', 1))
    FROM (SELECT id, strain, max(number) FROM (
            SELECT character_id AS id, strain_total AS strain, number FROM tests
            WHERE call_id = prompts.id AND NOT void
            UNION ALL SELECT helper_character_id, helper_total, number FROM tests
            WHERE call_id = prompts.id AND NOT void)
          WHERE id NOT NULL GROUP BY id))
WHERE kind = 'call' AND status = 'done';
UPDATE prompts SET record = (
    SELECT json_group_object(id, json_patch(
        json_object('points', coalesce(json_extract(toll, '$.figures[1]'),
                                       NOT json_extract(toll, '$.down')),
                    'total_points', coalesce(json_extract(toll, '$.figures[2]'), 1)),
        iif(json_extract(toll, '$.on_sheet'), json_object('strain', 0, 'ranked', 0),
            json_object('name', name, 'hidden', json_extract(toll, '$.figures') IS NULL))))
    FROM (SELECT coalesce(counter_id, character_id) AS id, name, toll, max(number)
          FROM prompts AS blow JOIN seats ON prompt_id = blow.id AND position = 1
          WHERE call_id = prompts.id AND status = 'done' AND toll <> 'null'
            AND coalesce(counter_id, character_id) NOT NULL GROUP BY 1))
WHERE kind = 'digits_call' AND status = 'done';

ALTER TABLE games ADD COLUMN quiet INTEGER NOT NULL DEFAULT 0;  -- its GMs' last choice
ALTER TABLE prompts ADD COLUMN quiet INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prompts ADD COLUMN danger_id INTEGER;  -- a counter, which may have been removed
ALTER TABLE prompts ADD COLUMN applied INTEGER;  -- how many hits have come off it

ALTER TABLE seats ADD COLUMN has_attacked INTEGER NOT NULL DEFAULT 0;  -- in a fight

-- The post that a roll is for. It is in the roll's own channel.
ALTER TABLE seats ADD COLUMN post_id INTEGER;
ALTER TABLE tests ADD COLUMN post_id INTEGER;
CREATE INDEX seats_by_post ON seats (post_id) WHERE post_id IS NOT NULL;
CREATE INDEX tests_by_post ON tests (post_id) WHERE post_id IS NOT NULL;
CREATE INDEX prompts_by_gms ON prompts (channel_id, number) WHERE by_gm AND call_id IS NULL;

-- How often in a row Discord has refused a card. Until it is tried again, it is not owed.
ALTER TABLE messages ADD COLUMN refusals INTEGER NOT NULL DEFAULT 0;
CREATE INDEX messages_refused ON messages (lane) WHERE refusals;

-- A quick game whose Again led to a result, so that its card cannot start a second sequel.
-- It outlives both games, and holds only the random id that the card's button names.
CREATE TABLE continued_quick_games (
    id INTEGER PRIMARY KEY
);
INSERT INTO continued_quick_games
SELECT previous_id FROM quick_games
WHERE previous_id IS NOT NULL AND caller_throw IS NOT NULL AND other_throw IS NOT NULL;

ALTER TABLE quick_games ADD COLUMN secrecy TEXT NOT NULL DEFAULT 'none'
    CHECK (secrecy IN ('none', 'secret', 'revealed'));

-- A named game's sheet that a caller was warned of, in a forum post that is in no game.
CREATE TABLE borrowed_sheets (
    character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    post_id      INTEGER NOT NULL,  -- the forum post, which is a thread
    PRIMARY KEY (character_id, post_id)
) WITHOUT ROWID;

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

-- Set if its player tapped Random. Nothing says so of an older throw, which counts as chosen.
ALTER TABLE seats ADD COLUMN at_random INTEGER NOT NULL DEFAULT 0;

-- A server's language. A named game's own is among its `own_settings`.
ALTER TABLE servers ADD COLUMN language TEXT NOT NULL DEFAULT 'en';
-- These two find, at a start, the servers in which anything may be other than English.
CREATE INDEX servers_not_in_english ON servers (id) WHERE language <> 'en';
CREATE INDEX games_with_a_language ON games (guild_id) WHERE instr(own_settings, '"language"');

-- The game that a message is about, which gives its language. NULL if only its subject can say.
ALTER TABLE messages ADD COLUMN game_id INTEGER;
