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
CREATE INDEX tests_by_helping_character ON tests (helper_character_id)
    WHERE helper_character_id IS NOT NULL;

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
