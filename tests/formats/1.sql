BEGIN TRANSACTION;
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
INSERT INTO "characters" VALUES(1988737230003697963,1456074443980800008,1456074443980800014,'Zoë','zoë','reasoning','athleticism','Maps','Rope','=Knife','["Twisted ankle"]',3);
INSERT INTO "characters" VALUES(3002522652430163179,1456074443980800008,1456074443980800015,'Bo','bo','reasoning','athleticism','','','','[]',0);
CREATE TABLE drafts (
    id      INTEGER PRIMARY KEY,
    user_id INTEGER NOT NULL,
    options TEXT NOT NULL  -- JSON
);
INSERT INTO "drafts" VALUES(5951305125369940695,1456074443980800013,'{"ask": {"attribute": "composure", "hits_needed": 1, "harmless": false, "reason": ""}, "deadline": "default"}');
CREATE TABLE in_use (
    player_id    INTEGER NOT NULL,
    place_id     INTEGER NOT NULL,  -- a thread, a channel, or the server for the default
    is_default   INTEGER NOT NULL,  -- an old server's first channel has the server's own id
    home_id      INTEGER,
    character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    PRIMARY KEY (player_id, place_id, is_default)
) WITHOUT ROWID;
INSERT INTO "in_use" VALUES(1456074443980800014,1456074443980800011,0,1456074443980800011,1988737230003697963);
INSERT INTO "in_use" VALUES(1456074443980800015,1456074443980800011,0,1456074443980800011,3002522652430163179);
CREATE TABLE lanes (
    id              INTEGER PRIMARY KEY,
    guild_id        INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    last_message_id INTEGER NOT NULL
);
INSERT INTO "lanes" VALUES(1456074443980800011,1456074443980800008,1456074443980800031);
INSERT INTO "lanes" VALUES(1456074443980800014,1456074443980800008,1456074443980800040);
INSERT INTO "lanes" VALUES(1456074443980800015,1456074443980800008,1456074443980800041);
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
INSERT INTO "ledger" VALUES(1,1988737230003697963,'add',3,3,'test',2,'',NULL,NULL,1767225600);
INSERT INTO "ledger" VALUES(2,1988737230003697963,'correct',3,0,'gear',2,'',NULL,1456074443980800014,1767225600);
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
INSERT INTO "messages" VALUES(5,1456074443980800008,1456074443980800011,NULL,1456074443980800011,'challenge',3383452617940887229,'null','[1456074443980800016]',1,0,'294400313e68ffd1efbb618b',1456074443980800028,1767225600,1456074443980800029,1,0);
INSERT INTO "messages" VALUES(6,1456074443980800008,1456074443980800011,NULL,1456074443980800011,'reveal',3383452617940887229,'null','[1456074443980800016, 1456074443980800013]',1,0,'a69a3d6047f862e81b68e70e',NULL,1767225600,1456074443980800031,0,0);
INSERT INTO "messages" VALUES(7,1456074443980800008,1456074443980800011,NULL,1456074443980800011,'result',7776705861917555099,'null','[]',1,0,'891d387a03d198db231016ab',1456074443980800033,1767225600,1456074443980800034,1,0);
INSERT INTO "messages" VALUES(8,1456074443980800008,1456074443980800011,NULL,1456074443980800011,'challenge',7624336407523389730,'null','[]',1,0,'69059a1a95b41d10bc751def',1456074443980800036,1767225600,1456074443980800037,1,0);
INSERT INTO "messages" VALUES(9,1456074443980800008,1456074443980800011,1456074443980800014,1456074443980800014,'pad',7624336407523389730,'null','[]',1,0,'fc85d9e34c9a8746bf0c75bf',NULL,1767225600,1456074443980800040,0,0);
INSERT INTO "messages" VALUES(10,1456074443980800008,1456074443980800011,1456074443980800015,1456074443980800015,'pad',7624336407523389730,'null','[]',1,0,'a6cb56e80a9db5175b81c35d',NULL,1767225600,1456074443980800041,0,0);
INSERT INTO "messages" VALUES(11,1456074443980800008,1456074443980800011,NULL,1456074443980800011,'call',4294414811537985027,'null','[1456074443980800015, 1456074443980800016]',1,0,'5a444aee36ea43f2d7c3fd40',1456074443980800045,1767225600,1456074443980800046,0,0);
INSERT INTO "messages" VALUES(12,1456074443980800008,1456074443980800011,NULL,1456074443980800011,'offer',2212201096252213474,'null','[1456074443980800015]',1,0,'31266b2a9991627073f75e14',1456074443980800047,1767225600,1456074443980800048,0,0);
INSERT INTO "messages" VALUES(13,1456074443980800008,1456074443980800011,NULL,1456074443980800011,'correction',7776705861917555099,'{"cause": "gear", "by_id": 1456074443980800014, "number": 2, "name": "Zo\u00eb", "before": {"success": false, "strain": 3, "attribute": "athleticism", "rank": 3, "hits_needed": 1, "harmless": false, "gear": [], "cautious": false}, "after": {"success": true, "strain": 3, "attribute": "athleticism", "rank": 3, "hits_needed": 1, "harmless": false, "gear": ["Maps"], "cautious": false}, "shifts": [{"name": "Zo\u00eb", "before": 3, "after": 3}], "strain_alert": 9, "told": [], "reopened": null}','[]',0,0,'5ac26f9db09bc2f30c6a05fc',NULL,1767225600,NULL,0,1);
CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
INSERT INTO "notes" VALUES('commands','83795a8754922383791c74f3e53d3ff9506a5525ac7c96299657b50be2d2087e');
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
INSERT INTO "offers" VALUES(2212201096252213474,1456074443980800008,1456074443980800011,1456074443980800015,1456074443980800014,1988737230003697963,'Zoë',4294414811537985027,4,'open');
CREATE TABLE parties (
    channel_id INTEGER NOT NULL,
    position   INTEGER NOT NULL,
    guild_id   INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    player_id  INTEGER NOT NULL,
    PRIMARY KEY (channel_id, position)
) WITHOUT ROWID;
INSERT INTO "parties" VALUES(1456074443980800011,0,1456074443980800008,1456074443980800015);
INSERT INTO "parties" VALUES(1456074443980800011,1,1456074443980800008,1456074443980800016);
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
INSERT INTO "prompts" VALUES(3383452617940887229,'challenge',1456074443980800008,1,1456074443980800011,1456074443980800011,1456074443980800013,1,'{"rating": 4, "damage": null}','','done',1767225600,1767312000,NULL,NULL,NULL);
INSERT INTO "prompts" VALUES(4294414811537985027,'call',1456074443980800008,4,1456074443980800011,1456074443980800011,1456074443980800013,1,'{"attribute": "athleticism", "hits_needed": 1, "harmless": false}','','open',1767225600,1767312000,1767484800,NULL,NULL);
INSERT INTO "prompts" VALUES(7624336407523389730,'challenge',1456074443980800008,3,1456074443980800011,1456074443980800011,1456074443980800013,1,'{"rating": 4, "damage": 6}','The bridge','open',1767225600,1767312000,NULL,NULL,NULL);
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
INSERT INTO "seats" VALUES(3383452617940887229,0,1456074443980800016,'','',NULL,'absent',0,7);
INSERT INTO "seats" VALUES(3383452617940887229,1,NULL,'','Ogre',NULL,'answered',0,7);
INSERT INTO "seats" VALUES(4294414811537985027,0,1456074443980800015,'bob','Bo',NULL,'awaited',0,NULL);
INSERT INTO "seats" VALUES(4294414811537985027,1,1456074443980800016,'cat','',NULL,'awaited',0,NULL);
INSERT INTO "seats" VALUES(7624336407523389730,0,1456074443980800014,'','Zoë',1988737230003697963,'answered',0,2);
INSERT INTO "seats" VALUES(7624336407523389730,1,1456074443980800015,'','Bo',3002522652430163179,'awaited',0,NULL);
CREATE TABLE servers (
    id           INTEGER PRIMARY KEY,
    last_number  INTEGER NOT NULL DEFAULT 0,
    gm_role_id   INTEGER,
    remind_after INTEGER DEFAULT 86400,
    deadline     INTEGER,
    strain_alert INTEGER
);
INSERT INTO "servers" VALUES(1456074443980800008,4,NULL,86400,NULL,9);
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
INSERT INTO "tests" VALUES(7776705861917555099,1456074443980800008,2,1456074443980800011,1456074443980800011,1767225600,1456074443980800014,1988737230003697963,'Zoë','athleticism',3,1,0,'','[1, 1, 2, 4]','Maps','Rope','=Knife',0,1,3,9,NULL,NULL,'',0,NULL,NULL,NULL,NULL,0,NULL,0);
CREATE TABLE timers (
    subject_id INTEGER NOT NULL,
    chore      TEXT NOT NULL,
    due_at     INTEGER NOT NULL,
    PRIMARY KEY (subject_id, chore)
) WITHOUT ROWID;
INSERT INTO "timers" VALUES(0,'back_up',1767312000);
INSERT INTO "timers" VALUES(4294414811537985027,'remind',1767312000);
INSERT INTO "timers" VALUES(5951305125369940695,'expire_draft',1767312000);
INSERT INTO "timers" VALUES(7624336407523389730,'remind',1767312000);
INSERT INTO "timers" VALUES(4294414811537985027,'deadline',1767484800);
CREATE TABLE users (
    id            INTEGER PRIMARY KEY,
    dm_channel_id INTEGER,
    wants_dms     INTEGER NOT NULL DEFAULT 1
);
INSERT INTO "users" VALUES(1456074443980800014,1456074443980800038,1);
INSERT INTO "users" VALUES(1456074443980800015,1456074443980800039,1);
INSERT INTO "users" VALUES(1456074443980800016,NULL,0);
CREATE INDEX characters_by_player ON characters (player_id, guild_id);
CREATE INDEX in_use_by_character ON in_use (character_id);
CREATE INDEX ledger_by_character ON ledger (character_id);
CREATE INDEX ledger_by_author ON ledger (by_id) WHERE by_id IS NOT NULL;
CREATE TRIGGER ledger_moves_strain AFTER INSERT ON ledger WHEN NEW.delta <> 0
BEGIN
    UPDATE characters SET strain = strain + NEW.delta WHERE id = NEW.character_id;
END;
CREATE INDEX prompts_by_channel ON prompts (channel_id, kind, number);
CREATE INDEX prompts_by_caller ON prompts (caller_id, opened_at);
CREATE INDEX prompts_open ON prompts (caller_id, guild_id) WHERE status = 'open';
CREATE INDEX prompts_by_voider ON prompts (voided_by) WHERE voided_by IS NOT NULL;
CREATE INDEX seats_by_player ON seats (player_id, state);
CREATE INDEX seats_by_character ON seats (character_id) WHERE character_id IS NOT NULL;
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
CREATE INDEX offers_by_player ON offers (player_id, status, channel_id);
CREATE INDEX offers_by_helper ON offers (helper_id);
CREATE INDEX offers_by_character ON offers (character_id);
CREATE INDEX offers_by_call ON offers (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX offers_by_server ON offers (guild_id);
CREATE INDEX parties_by_player ON parties (player_id);
CREATE INDEX parties_by_server ON parties (guild_id);
CREATE INDEX drafts_by_user ON drafts (user_id);
CREATE INDEX timers_by_time ON timers (due_at);
CREATE INDEX outbox ON messages (lane) WHERE owed;
CREATE INDEX messages_by_subject ON messages (subject_id);
CREATE INDEX messages_by_server ON messages (guild_id);
CREATE INDEX messages_by_user ON messages (user_id) WHERE user_id IS NOT NULL;
CREATE INDEX lanes_by_server ON lanes (guild_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('messages',13);
COMMIT;
PRAGMA application_id = 1143358513;
PRAGMA user_version = 1;
