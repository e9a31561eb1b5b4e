-- Whether a message is sent without a notification.
ALTER TABLE messages ADD COLUMN silent INTEGER NOT NULL DEFAULT 0;
-- The interaction that made a message owed. Nothing older in a channel can be that message.
ALTER TABLE messages ADD COLUMN caused_by INTEGER;

-- The parts of a draft that are about other people, such as each sheet of an import's preview.
CREATE TABLE draft_parts (
    draft_id  INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    user_id   INTEGER NOT NULL,
    former_id INTEGER NOT NULL,  -- differs from user_id if the draft hands something over
    content   TEXT NOT NULL,  -- JSON
    PRIMARY KEY (draft_id, position)
);
CREATE INDEX draft_parts_by_user ON draft_parts (user_id);
CREATE INDEX draft_parts_by_former ON draft_parts (former_id);

-- An open preview's changes become its parts. Each takes the number of the row with its name.
INSERT INTO draft_parts
SELECT draft_id, max(number), json_extract(max(change), '$.after.player_id'),
       coalesce(json_extract(max(change), '$.before.player_id'),
                json_extract(max(change), '$.after.player_id')),
       max(change)
FROM (
    SELECT drafts.id AS draft_id, json_extract(value, '$.lines.name') AS name,
           json_extract(value, '$.number') AS number, NULL AS change
    FROM drafts, json_each(options, '$.rows')
    UNION ALL
    SELECT drafts.id, json_extract(value, '$.after.name'), NULL, value
    FROM drafts, json_each(json_extract(options, '$.shown'))
)
GROUP BY draft_id, name HAVING max(change) IS NOT NULL;
UPDATE drafts SET options = '{}' WHERE json_extract(options, '$.shown') IS NOT NULL;

-- Work that is done in pieces. Its timer has this id, and brings on the next piece.
CREATE TABLE long_work (
    id         INTEGER PRIMARY KEY,
    subject_id INTEGER NOT NULL
);

-- Who wrote stakes that Again copied. NULL is the caller.
ALTER TABLE prompts ADD COLUMN note_by INTEGER;
UPDATE prompts SET note_by = earliest.caller_id
FROM (SELECT id, first_value(caller_id)
                 OVER (PARTITION BY channel_id, terms, note ORDER BY number) AS caller_id
      FROM prompts WHERE kind = 'challenge' AND note <> '') AS earliest
WHERE earliest.id = prompts.id AND prompts.id IN (SELECT sequel_id FROM prompts);
CREATE INDEX prompts_by_writer ON prompts (note_by) WHERE note_by IS NOT NULL;

-- Enough of a deleted character for a new sheet to take back its id, results and ledger.
CREATE TABLE deleted_characters (
    id         INTEGER PRIMARY KEY,
    guild_id   INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    player_id  INTEGER NOT NULL,
    name       TEXT NOT NULL,
    strain     INTEGER NOT NULL DEFAULT 0,
    deleted_at INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX deleted_characters_by_player ON deleted_characters (player_id, guild_id);
CREATE INDEX deleted_characters_by_server ON deleted_characters (guild_id);

-- A character's id now outlives its row in `characters`, so four columns lose their foreign key.
-- First, results that a deletion has already cut off find their character by player and name.
CREATE TEMP TABLE owners AS SELECT id, guild_id, player_id, name FROM characters;
INSERT INTO deleted_characters (id, guild_id, player_id, name)
SELECT random() & 0x7fffffffffffffff, * FROM (
    SELECT guild_id, player_id, name FROM tests WHERE character_id IS NULL
    UNION SELECT guild_id, helper_id, helper_name FROM tests
          WHERE helper_character_id IS NULL AND helper_name <> ''
    EXCEPT SELECT guild_id, player_id, name FROM owners);
INSERT INTO owners SELECT id, guild_id, player_id, name FROM deleted_characters;
CREATE INDEX owners_by_name ON owners (guild_id, player_id, name);

DROP INDEX tests_by_character;
DROP INDEX tests_by_helping_character;
ALTER TABLE tests RENAME COLUMN character_id TO old_id;
ALTER TABLE tests RENAME COLUMN helper_character_id TO old_helper_id;
ALTER TABLE tests ADD COLUMN character_id INTEGER;
ALTER TABLE tests ADD COLUMN helper_character_id INTEGER;
UPDATE tests SET
    character_id = coalesce(old_id, (SELECT id FROM owners
        WHERE (guild_id, player_id, name) = (tests.guild_id, tests.player_id, tests.name))),
    helper_character_id = coalesce(old_helper_id, (SELECT id FROM owners
        WHERE (guild_id, player_id, name) = (tests.guild_id, helper_id, helper_name)));
ALTER TABLE tests DROP COLUMN old_id;
ALTER TABLE tests DROP COLUMN old_helper_id;
CREATE INDEX tests_by_character ON tests (character_id, number);

DROP INDEX seats_by_character;
ALTER TABLE seats RENAME COLUMN character_id TO old_id;
ALTER TABLE seats ADD COLUMN character_id INTEGER;
UPDATE seats SET character_id = coalesce(old_id, (
    SELECT owners.id FROM prompts JOIN owners USING (guild_id)
    WHERE prompts.id = prompt_id AND kind = 'challenge'
      AND (owners.player_id, owners.name) = (seats.player_id, seats.name)));
ALTER TABLE seats DROP COLUMN old_id;
CREATE INDEX seats_by_character ON seats (character_id) WHERE character_id IS NOT NULL;
DROP TABLE owners;

ALTER TABLE ledger RENAME TO old_ledger;
CREATE TABLE ledger (
    id           INTEGER PRIMARY KEY,
    character_id INTEGER NOT NULL,  -- in characters or in deleted_characters
    operation    TEXT NOT NULL,
    amount       INTEGER NOT NULL,  -- what was asked for
    delta        INTEGER NOT NULL,  -- what it did to the sheet
    cause        TEXT NOT NULL,
    number       INTEGER,           -- the test it belongs to
    reason       TEXT NOT NULL,
    channel_id   INTEGER,
    by_id        INTEGER,
    created_at   INTEGER NOT NULL
);
INSERT INTO ledger SELECT * FROM old_ledger;
DROP TABLE old_ledger;
CREATE INDEX ledger_by_character ON ledger (character_id);
CREATE INDEX ledger_by_author ON ledger (by_id) WHERE by_id IS NOT NULL;

CREATE TRIGGER ledger_moves_strain AFTER INSERT ON ledger WHEN NEW.delta <> 0
BEGIN
    UPDATE characters SET strain = strain + NEW.delta WHERE id = NEW.character_id;
END;

-- Games. The server's own game has the server's id, and no name.
CREATE TABLE games (
    id           INTEGER PRIMARY KEY,
    guild_id     INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    name         TEXT NOT NULL DEFAULT '',
    name_key     TEXT,                        -- NULL once it has ended, which frees the name
    founder_id   INTEGER,                     -- set if a thread's owner started it, for their limit
    own_settings TEXT NOT NULL DEFAULT '{}',  -- JSON: those that do not follow the server's
    pause_id     INTEGER,                     -- the subject of the pause's card and timer
    paused_home_id INTEGER,                   -- set if the pause holds only that channel
    resume_at    INTEGER,
    ended        INTEGER NOT NULL DEFAULT 0,
    UNIQUE (guild_id, name_key)
);
CREATE INDEX games_by_founder ON games (founder_id) WHERE founder_id IS NOT NULL;
CREATE INDEX games_by_pause ON games (pause_id) WHERE pause_id IS NOT NULL;
INSERT INTO games (id, guild_id) SELECT id, id FROM servers;

CREATE TRIGGER a_server_has_its_own_game AFTER INSERT ON servers
BEGIN
    INSERT INTO games (id, guild_id) VALUES (NEW.id, NEW.id);
END;

-- The threads, channels and categories that named games hold.
CREATE TABLE places (
    id      INTEGER PRIMARY KEY,
    game_id INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    home_id INTEGER NOT NULL,
    private INTEGER NOT NULL
);
CREATE INDEX places_by_game ON places (game_id);
CREATE INDEX places_by_home ON places (home_id);

CREATE TABLE members (
    id        INTEGER PRIMARY KEY,  -- the subject of the timer that brings them back
    game_id   INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    is_gm     INTEGER NOT NULL DEFAULT 0,
    joined    INTEGER NOT NULL DEFAULT 0,
    gone      INTEGER NOT NULL DEFAULT 0,
    away      INTEGER NOT NULL DEFAULT 0,
    back_at   INTEGER,
    UNIQUE (game_id, player_id)
);
CREATE INDEX members_by_player ON members (player_id, is_gm);

-- A sheet with no row here is in the server's own game.
CREATE TABLE game_sheets (
    character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    game_id      INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    home_id      INTEGER,  -- where it was brought in
    PRIMARY KEY (character_id, game_id)
) WITHOUT ROWID;
CREATE INDEX game_sheets_by_game ON game_sheets (game_id);
INSERT INTO game_sheets
SELECT id, guild_id, (SELECT min(home_id) FROM in_use WHERE character_id = characters.id)
FROM characters;

-- A place's past that is still being moved into a game. Its timer has this id.
CREATE TABLE moves (
    id        INTEGER PRIMARY KEY,
    game_id   INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    guild_id  INTEGER NOT NULL,
    from_id   INTEGER NOT NULL,
    home_ids  TEXT NOT NULL,  -- JSON
    thread_id INTEGER,
    up_to     INTEGER NOT NULL  -- the highest number still to look at
);
CREATE INDEX moves_by_game ON moves (game_id);

-- Display names, as they were when last seen in play.
CREATE TABLE names (
    guild_id INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    user_id  INTEGER NOT NULL,
    name     TEXT NOT NULL,
    PRIMARY KEY (guild_id, user_id)
) WITHOUT ROWID;
CREATE INDEX names_by_user ON names (user_id);

ALTER TABLE parties RENAME TO old_parties;
CREATE TABLE parties (
    channel_id INTEGER NOT NULL,
    caller_id  INTEGER NOT NULL,  -- 0 for the one that the GMs share
    position   INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    player_id  INTEGER NOT NULL,
    PRIMARY KEY (channel_id, caller_id, position)
) WITHOUT ROWID;
INSERT INTO parties SELECT channel_id, 0, position, guild_id, player_id FROM old_parties;
DROP TABLE old_parties;
CREATE INDEX parties_by_player ON parties (player_id);
CREATE INDEX parties_by_caller ON parties (caller_id);
CREATE INDEX parties_by_server ON parties (guild_id);

CREATE TABLE counters (
    id           INTEGER PRIMARY KEY,
    game_id      INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    home_id      INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    name         TEXT NOT NULL,
    group_name   TEXT NOT NULL,
    points       INTEGER NOT NULL CHECK (points BETWEEN 0 AND total_points),
    total_points INTEGER NOT NULL,
    damage       INTEGER,
    hidden       INTEGER NOT NULL,
    known        INTEGER NOT NULL,  -- whether the table has heard its name
    thread_id    INTEGER            -- set while only that private thread has
);
CREATE INDEX counters_by_game ON counters (game_id, position);

-- The ledger of a counter, or of a character's points.
CREATE TABLE point_entries (
    id        INTEGER PRIMARY KEY,
    owner_id  INTEGER NOT NULL,
    operation TEXT NOT NULL,
    amount    INTEGER NOT NULL,
    delta     INTEGER NOT NULL,
    number    INTEGER
);
CREATE INDEX point_entries_by_owner ON point_entries (owner_id);

ALTER TABLE characters ADD COLUMN given INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN ranked INTEGER NOT NULL DEFAULT 1;
ALTER TABLE characters ADD COLUMN points INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN total_points INTEGER NOT NULL DEFAULT 0;
ALTER TABLE characters ADD COLUMN damage INTEGER NOT NULL DEFAULT 0;

-- Nothing says whether an old thread was private, so each counts as private.
ALTER TABLE prompts ADD COLUMN game_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prompts ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prompts ADD COLUMN held_at INTEGER;
ALTER TABLE prompts ADD COLUMN stall_told INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prompts ADD COLUMN ended_at INTEGER;
ALTER TABLE prompts ADD COLUMN endings INTEGER NOT NULL DEFAULT 0;
ALTER TABLE prompts ADD COLUMN origin_id INTEGER;
ALTER TABLE prompts ADD COLUMN call_id INTEGER;
ALTER TABLE prompts ADD COLUMN toll TEXT NOT NULL DEFAULT 'null';  -- JSON
UPDATE prompts SET game_id = guild_id, private = channel_id <> home_id,
    ended_at = iif(status = 'open', NULL, coalesce(
        (SELECT min(created_at) FROM messages WHERE subject_id = prompts.id AND kind = 'reveal'),
        opened_at));
CREATE INDEX prompts_open_by_game ON prompts (game_id) WHERE status = 'open';
CREATE INDEX prompts_by_call ON prompts (call_id) WHERE call_id IS NOT NULL;
INSERT INTO timers SELECT id, 'stall', 2 * remind_at - opened_at FROM prompts
WHERE status = 'open' AND remind_at IS NOT NULL
  AND coalesce(2 * remind_at - opened_at < deadline_at - 1, 1);

ALTER TABLE seats ADD COLUMN damage INTEGER;
ALTER TABLE seats ADD COLUMN counter_id INTEGER;
ALTER TABLE seats ADD COLUMN foe TEXT NOT NULL DEFAULT '';
UPDATE seats SET character_id = (
    SELECT id FROM characters
    WHERE player_id = seats.player_id AND name = seats.name
      AND guild_id = (SELECT guild_id FROM prompts WHERE id = prompt_id))
WHERE state = 'awaited' AND prompt_id IN (SELECT id FROM prompts WHERE kind = 'call');

ALTER TABLE tests ADD COLUMN game_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tests ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tests ADD COLUMN has_buttons INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tests ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tests ADD COLUMN flipped INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tests ADD COLUMN overruled INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tests ADD COLUMN also_called TEXT NOT NULL DEFAULT '[]';  -- JSON
UPDATE tests SET game_id = guild_id, private = channel_id <> home_id,
    has_buttons = corrected_by IS NULL AND expertise || item || second_item <> ''
        AND NOT EXISTS (SELECT 1 FROM tests AS later
                        WHERE character_id = tests.character_id AND number > tests.number
                          AND NOT (absent OR void) AND proxy_id IS NULL);
DROP INDEX tests_by_player;
CREATE INDEX tests_by_player ON tests (player_id, home_id, number);
CREATE INDEX tests_with_buttons ON tests (character_id) WHERE has_buttons;

-- The log goes by when a result came, in one place or in a whole game.
DROP INDEX tests_by_channel;
DROP INDEX prompts_by_channel;
CREATE INDEX tests_by_channel ON tests (channel_id, created_at, number);
CREATE INDEX tests_by_game ON tests (game_id, created_at, number);
CREATE INDEX prompts_by_channel ON prompts (channel_id, kind, ended_at, number);
CREATE INDEX reveals_by_game ON prompts (game_id, ended_at, number)
    WHERE kind = 'challenge' AND status IN ('done', 'void');

-- An offer that is already open lasts 30 days from the last thing that the bot did.
ALTER TABLE offers ADD COLUMN game_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE offers ADD COLUMN home_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE offers ADD COLUMN private INTEGER NOT NULL DEFAULT 1;
ALTER TABLE offers ADD COLUMN pinged_at INTEGER;
UPDATE offers SET game_id = guild_id, home_id = coalesce(
    (SELECT home_id FROM tests WHERE channel_id = offers.channel_id),
    (SELECT home_id FROM prompts WHERE channel_id = offers.channel_id),
    channel_id);
CREATE INDEX offers_open_by_game ON offers (game_id) WHERE status = 'open';
INSERT INTO timers
SELECT id, 'lapse_offer', 30 * 86400 + max(
    coalesce((SELECT max(created_at) FROM messages), 0),
    coalesce((SELECT due_at FROM timers WHERE chore = 'back_up'), 0))
FROM offers WHERE status = 'open';

-- A game played through /quick, kept only until its card shows the result.
CREATE TABLE quick_games (
    id           INTEGER PRIMARY KEY,
    caller_id    INTEGER NOT NULL,
    other_id     INTEGER,  -- NULL while the seat is open, and -1 for the bot
    terms        TEXT NOT NULL,  -- JSON
    note         TEXT NOT NULL,  -- the stakes or the reason
    caller_throw INTEGER CHECK (caller_throw BETWEEN 1 AND 10),
    other_throw  INTEGER CHECK (other_throw BETWEEN 1 AND 10),
    dice         TEXT NOT NULL,  -- JSON
    previous_id  INTEGER UNIQUE  -- the game on whose card Again was tapped
);
CREATE INDEX quick_games_by_caller ON quick_games (caller_id);
CREATE INDEX quick_games_by_other ON quick_games (other_id);
