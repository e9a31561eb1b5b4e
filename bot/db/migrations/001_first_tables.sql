-- Times are Unix seconds. The ids of characters, prompts, tests, offers and drafts are random,
-- so a button that outlives its row (after a restore, say) can never name another.
-- Every column that can hold a person is indexed, so that /game forget scans nothing.
-- A WITHOUT ROWID table lists its key first, or SQLite 3.40's quick_check calls it corrupt.

CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE servers (
    id           INTEGER PRIMARY KEY,
    last_number  INTEGER NOT NULL DEFAULT 0,
    gm_role_id   INTEGER,
    remind_after INTEGER DEFAULT 86400,
    deadline     INTEGER,
    strain_alert INTEGER
);

CREATE TABLE users (
    id            INTEGER PRIMARY KEY,
    dm_channel_id INTEGER,
    wants_dms     INTEGER NOT NULL DEFAULT 1
);

CREATE TABLE characters (
    id          INTEGER PRIMARY KEY,
    guild_id    INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    player_id   INTEGER NOT NULL,
    name        TEXT NOT NULL,
    name_key    TEXT NOT NULL,
    best        TEXT NOT NULL,
    worst       TEXT NOT NULL CHECK (worst <> best),
    expertise   TEXT NOT NULL,
    item        TEXT NOT NULL,
    second_item TEXT NOT NULL,
    wounds      TEXT NOT NULL,  -- JSON
    strain      INTEGER NOT NULL DEFAULT 0 CHECK (strain >= 0),
    UNIQUE (guild_id, name_key)
);
CREATE INDEX characters_by_player ON characters (player_id, guild_id);

-- A "home" is a channel itself, or a thread's parent: where its permissions come from.
CREATE TABLE in_use (
    player_id    INTEGER NOT NULL,
    place_id     INTEGER NOT NULL,  -- a thread, a channel, or the server for the default
    is_default   INTEGER NOT NULL,  -- an old server's first channel has the server's own id
    home_id      INTEGER,
    character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    PRIMARY KEY (player_id, place_id, is_default)
) WITHOUT ROWID;
CREATE INDEX in_use_by_character ON in_use (character_id);

CREATE TABLE ledger (
    id           INTEGER PRIMARY KEY,
    character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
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
CREATE INDEX ledger_by_character ON ledger (character_id);
CREATE INDEX ledger_by_author ON ledger (by_id) WHERE by_id IS NOT NULL;

CREATE TRIGGER ledger_moves_strain AFTER INSERT ON ledger WHEN NEW.delta <> 0
BEGIN
    UPDATE characters SET strain = strain + NEW.delta WHERE id = NEW.character_id;
END;

-- A prompt is anything that waits on people: a DIGITS challenge or a WiD call.
CREATE TABLE prompts (
    id          INTEGER PRIMARY KEY,
    kind        TEXT NOT NULL,
    guild_id    INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    channel_id  INTEGER NOT NULL,
    home_id     INTEGER NOT NULL,
    caller_id   INTEGER NOT NULL,
    by_gm       INTEGER NOT NULL,
    terms       TEXT NOT NULL,  -- JSON, by kind
    note        TEXT NOT NULL,  -- the stakes or the reason
    status      TEXT NOT NULL,
    opened_at   INTEGER NOT NULL,
    remind_at   INTEGER,
    deadline_at INTEGER,
    sequel_id   INTEGER,
    voided_by   INTEGER,
    UNIQUE (guild_id, number)
);
CREATE INDEX prompts_by_channel ON prompts (channel_id, kind, number);
CREATE INDEX prompts_by_caller ON prompts (caller_id, opened_at);
CREATE INDEX prompts_open ON prompts (caller_id, guild_id) WHERE status = 'open';
CREATE INDEX prompts_by_voider ON prompts (voided_by) WHERE voided_by IS NOT NULL;

CREATE TABLE seats (
    prompt_id    INTEGER NOT NULL REFERENCES prompts ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    player_id    INTEGER,  -- NULL for the bot
    nickname     TEXT NOT NULL,
    name         TEXT NOT NULL,
    character_id INTEGER REFERENCES characters ON DELETE SET NULL,
    state        TEXT NOT NULL,
    muted        INTEGER NOT NULL,
    throw        INTEGER,
    PRIMARY KEY (prompt_id, position)
) WITHOUT ROWID;
CREATE INDEX seats_by_player ON seats (player_id, state);
CREATE INDEX seats_by_character ON seats (character_id) WHERE character_id IS NOT NULL;

CREATE TABLE tests (
    id                  INTEGER PRIMARY KEY,
    guild_id            INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    number              INTEGER NOT NULL,
    channel_id          INTEGER NOT NULL,
    home_id             INTEGER NOT NULL,
    created_at          INTEGER NOT NULL,
    player_id           INTEGER NOT NULL,
    character_id        INTEGER REFERENCES characters ON DELETE SET NULL,
    name                TEXT NOT NULL,
    attribute           TEXT NOT NULL,
    rank                INTEGER NOT NULL,
    hits_needed         INTEGER NOT NULL,
    harmless            INTEGER NOT NULL,
    reason              TEXT NOT NULL,
    dice                TEXT NOT NULL,  -- JSON
    expertise           TEXT NOT NULL,  -- the sheet's gear when the dice were rolled
    item                TEXT NOT NULL,
    second_item         TEXT NOT NULL,
    declared            INTEGER NOT NULL,
    gear                INTEGER NOT NULL,
    strain_total        INTEGER NOT NULL,
    strain_alert        INTEGER,
    helper_id           INTEGER,
    helper_character_id INTEGER REFERENCES characters ON DELETE SET NULL,
    helper_name         TEXT NOT NULL,
    helper_total        INTEGER NOT NULL,
    call_id             INTEGER,
    call_number         INTEGER,
    caller_id           INTEGER,
    proxy_id            INTEGER,  -- a GM who rolled for the player
    absent              INTEGER NOT NULL,
    corrected_by        INTEGER,
    void                INTEGER NOT NULL,
    UNIQUE (guild_id, number)
);
CREATE INDEX tests_by_channel ON tests (channel_id, number);
CREATE INDEX tests_by_character ON tests (character_id, number);
CREATE INDEX tests_by_player ON tests (player_id);
CREATE INDEX tests_by_call ON tests (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX tests_by_helper ON tests (helper_id) WHERE helper_id IS NOT NULL;
CREATE INDEX tests_by_helping_character ON tests (helper_character_id)
    WHERE helper_character_id IS NOT NULL;
CREATE INDEX tests_by_proxy ON tests (proxy_id) WHERE proxy_id IS NOT NULL;
CREATE INDEX tests_by_corrector ON tests (corrected_by) WHERE corrected_by IS NOT NULL;

CREATE TRIGGER dice_never_change BEFORE UPDATE OF dice ON tests
BEGIN
    SELECT RAISE(ABORT, 'stored dice never change');
END;

CREATE TABLE offers (
    id           INTEGER PRIMARY KEY,
    guild_id     INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    channel_id   INTEGER NOT NULL,
    player_id    INTEGER NOT NULL,
    helper_id    INTEGER NOT NULL,
    character_id INTEGER REFERENCES characters ON DELETE SET NULL,
    helper_name  TEXT NOT NULL,
    call_id      INTEGER,
    call_number  INTEGER,
    status       TEXT NOT NULL
);
CREATE INDEX offers_by_player ON offers (player_id, status, channel_id);
CREATE INDEX offers_by_helper ON offers (helper_id);
CREATE INDEX offers_by_character ON offers (character_id);
CREATE INDEX offers_by_call ON offers (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX offers_by_server ON offers (guild_id);

CREATE TABLE parties (
    channel_id INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    player_id  INTEGER NOT NULL,
    PRIMARY KEY (channel_id, position)
) WITHOUT ROWID;
CREATE INDEX parties_by_player ON parties (player_id);
CREATE INDEX parties_by_server ON parties (guild_id);

CREATE TABLE drafts (
    id      INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL,
    options TEXT NOT NULL  -- JSON
);
CREATE INDEX drafts_by_user ON drafts (user_id);

CREATE TABLE timers (
    subject_id INTEGER NOT NULL,
    chore      TEXT NOT NULL,
    due_at     INTEGER NOT NULL,
    PRIMARY KEY (subject_id, chore)
) WITHOUT ROWID;
CREATE INDEX timers_by_time ON timers (due_at);

-- The outbox is the rows that are owed. An announcement's row goes once Discord has it; a
-- card's stays, to remember which message to edit.
CREATE TABLE messages (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id       INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    channel_id     INTEGER NOT NULL,  -- where the game is, also for a DM about it
    user_id        INTEGER,           -- set for a DM
    lane           INTEGER NOT NULL,  -- the user of a DM, else the channel
    kind           TEXT NOT NULL,
    subject_id     INTEGER,
    facts          TEXT NOT NULL,     -- JSON
    pings          TEXT NOT NULL,     -- JSON
    is_card        INTEGER NOT NULL,
    is_fallback    INTEGER NOT NULL,
    nonce          TEXT NOT NULL,
    interaction_id INTEGER,           -- whose answer may have carried it
    created_at     INTEGER NOT NULL,
    message_id     INTEGER,
    version        INTEGER NOT NULL DEFAULT 0,
    owed           INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX outbox ON messages (lane) WHERE owed;
CREATE INDEX messages_by_subject ON messages (subject_id);
CREATE INDEX messages_by_server ON messages (guild_id);
CREATE INDEX messages_by_user ON messages (user_id) WHERE user_id IS NOT NULL;

-- The last message the courier is known to have sent in each lane.
CREATE TABLE lanes (
    id              INTEGER PRIMARY KEY,
    guild_id        INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    last_message_id INTEGER NOT NULL
);
CREATE INDEX lanes_by_server ON lanes (guild_id);
