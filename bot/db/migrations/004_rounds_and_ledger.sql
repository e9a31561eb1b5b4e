PRAGMA cache_size = -65536;  -- KiB, for this connection alone

-- When the bot was last known to be able to take a tap. An earlier format kept no such record,
-- so there it is the last thing that the bot did. That can only give players more time.
INSERT INTO notes SELECT 'up_at', at FROM (
    SELECT max(created_at) AS at FROM messages
    UNION ALL SELECT due_at - 86400 FROM timers WHERE chore = 'back_up')
WHERE at IS NOT NULL ORDER BY at DESC LIMIT 1;

ALTER TABLE servers ADD COLUMN had_bot INTEGER NOT NULL DEFAULT 0;  -- the bot user was seen in it
-- Set once the server's owner has been pinged for this game.
ALTER TABLE games ADD COLUMN owner_told INTEGER NOT NULL DEFAULT 0;

-- Plain names.
ALTER TABLE in_use RENAME COLUMN home_id TO parent_id;
ALTER TABLE tests RENAME COLUMN home_id TO parent_id;
ALTER TABLE offers RENAME COLUMN home_id TO parent_id;
ALTER TABLE places RENAME COLUMN home_id TO parent_id;
ALTER TABLE game_sheets RENAME COLUMN home_id TO parent_id;
ALTER TABLE counters RENAME COLUMN home_id TO parent_id;
ALTER TABLE counter_kinds RENAME COLUMN home_id TO parent_id;
ALTER TABLE timers RENAME COLUMN home_id TO parent_id;
ALTER TABLE moves RENAME COLUMN home_ids TO parent_ids;
ALTER TABLE games RENAME COLUMN paused_home_id TO paused_parent_id;
ALTER TABLE offers RENAME TO assists;
ALTER TABLE messages RENAME COLUMN lane TO queue_id;
ALTER TABLE lanes RENAME TO queues;
ALTER TABLE timers RENAME COLUMN chore TO kind;
ALTER TABLE long_work RENAME TO batch_jobs;
ALTER TABLE drafts RENAME TO pending_forms;
ALTER TABLE draft_parts RENAME TO pending_form_parts;
ALTER TABLE pending_form_parts RENAME COLUMN draft_id TO form_id;

-- Anything that waits on people. Each kind has its own options.
CREATE TABLE rounds (
    id            INTEGER PRIMARY KEY,
    kind          TEXT NOT NULL,
    guild_id      INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    game_id       INTEGER NOT NULL,
    number        INTEGER NOT NULL,
    channel_id    INTEGER NOT NULL,
    parent_id     INTEGER NOT NULL,
    private       INTEGER NOT NULL,
    caller_id     INTEGER NOT NULL,
    by_gm         INTEGER NOT NULL,
    options       TEXT NOT NULL,  -- JSON
    note          TEXT NOT NULL,  -- the stakes or the reason
    note_by       INTEGER,        -- who wrote it, if that was not the caller
    quiet         INTEGER NOT NULL,
    status        TEXT NOT NULL,
    opened_at     INTEGER NOT NULL,
    remind_at     INTEGER,
    deadline_at   INTEGER,
    held_at       INTEGER,
    stall_told    INTEGER NOT NULL,
    ended_at      INTEGER,
    endings       INTEGER NOT NULL,
    record        TEXT NOT NULL,  -- JSON: the totals that it left
    first_id      INTEGER,
    next_id       INTEGER,
    is_last       INTEGER NOT NULL,
    last_entry_id INTEGER         -- where the ledger stood when it ended
);
INSERT INTO rounds
SELECT id, iif(json_extract(terms, '$.was_sealed'), 'sealed_throw', kind), guild_id, game_id,
       number, channel_id, home_id, private, caller_id, by_gm,
       CASE WHEN kind = 'call' THEN json_set(terms, '$.applied', applied, '$.counter_ids',
                                             json(iif(danger_id, json_array(danger_id), '[]')))
            WHEN json_extract(terms, '$.was_sealed')
                THEN json_remove(terms, '$.rating', '$.damage', '$.swapped', '$.seat', '$.was_sealed')
            ELSE json_remove(terms, '$.seat', '$.is_check', '$.was_sealed', '$.outcome') END,
       note, note_by, quiet, status, opened_at, remind_at, deadline_at, held_at, stall_told,
       ended_at, endings, json_remove(record, '$."".danger_before'),
       origin_id, nullif(sequel_id, id), sequel_id IS id, NULL
FROM prompts WHERE call_id IS NULL;

CREATE TABLE participants (
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    position     INTEGER NOT NULL,
    player_id    INTEGER,        -- NULL for the bot
    nickname     TEXT NOT NULL,
    name         TEXT NOT NULL,  -- read only if there is no character or counter to give it
    character_id INTEGER,
    counter_id   INTEGER,        -- the counter that this side is
    state        TEXT NOT NULL,
    muted        INTEGER NOT NULL,
    throw        INTEGER,
    held         INTEGER,        -- a tapped number that met with a question
    at_random    INTEGER NOT NULL,
    damage       INTEGER,
    foe_id       INTEGER,        -- the counter that this player faces
    foe          TEXT NOT NULL,
    has_attacked INTEGER NOT NULL,
    post_id      INTEGER,
    PRIMARY KEY (round_id, position)
) WITHOUT ROWID;
INSERT INTO participants
SELECT prompt_id, position, player_id, nickname, name, character_id,
       iif(kind LIKE '%call', NULL, counter_id), state, muted,
       iif(state = 'awaited', NULL, throw), iif(state = 'awaited', throw, NULL), at_random, damage,
       iif(kind LIKE '%call', counter_id, NULL), foe, has_attacked, post_id
FROM seats JOIN rounds ON id = prompt_id;

ALTER TABLE sitting_out RENAME TO old_sitting_out;
CREATE TABLE sitting_out (
    round_id  INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    player_id INTEGER NOT NULL,
    nickname  TEXT NOT NULL,
    why       TEXT NOT NULL,
    PRIMARY KEY (round_id, player_id)
) WITHOUT ROWID;
INSERT INTO sitting_out SELECT * FROM old_sitting_out;
DROP TABLE old_sitting_out;
CREATE INDEX sitting_out_by_player ON sitting_out (player_id);

-- Two DIGITS throws, once they are revealed. That of a duel or a sealed throw has its round's id.
CREATE TABLE exchanges (
    id           INTEGER PRIMARY KEY,
    guild_id     INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    game_id      INTEGER NOT NULL,
    number       INTEGER NOT NULL,
    channel_id   INTEGER NOT NULL,
    parent_id    INTEGER NOT NULL,
    private      INTEGER NOT NULL,
    opened_at    INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    round_id     INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,  -- where it was thrown
    call_id      INTEGER,  -- the call whose summary lists it
    position     INTEGER,  -- and its player's position there
    rating       INTEGER NOT NULL,
    damage       INTEGER NOT NULL,  -- of a win, before any doubling
    is_check     INTEGER NOT NULL,
    was_sealed   INTEGER NOT NULL,
    hidden       INTEGER NOT NULL,
    attacker_player_id    INTEGER,
    attacker_nickname     TEXT NOT NULL,
    attacker_name         TEXT NOT NULL,
    attacker_character_id INTEGER,
    attacker_counter_id   INTEGER,
    attacker_state        TEXT NOT NULL,
    attacker_throw        INTEGER NOT NULL,
    attacker_at_random    INTEGER NOT NULL,
    attacker_post_id      INTEGER,
    defender_player_id    INTEGER,
    defender_nickname     TEXT NOT NULL,
    defender_name         TEXT NOT NULL,
    defender_character_id INTEGER,
    defender_counter_id   INTEGER,
    defender_state        TEXT NOT NULL,
    defender_throw        INTEGER NOT NULL,
    defender_at_random    INTEGER NOT NULL,
    defender_post_id      INTEGER,
    corrected_by INTEGER,
    void         INTEGER NOT NULL
);
INSERT INTO exchanges
SELECT id, guild_id, game_id, number, channel_id, home_id, private, opened_at,
       coalesce(ended_at, opened_at), coalesce(call_id, id), call_id, json_extract(terms, '$.seat'),
       json_extract(terms, '$.rating'),
       coalesce(nullif(a.damage, 0), json_extract(terms, '$.damage'), 0),
       coalesce(json_extract(terms, '$.is_check'), 0),
       coalesce(json_extract(terms, '$.was_sealed'), 0),
       toll <> 'null' AND json_extract(toll, '$.figures') IS NULL OR coalesce((
           SELECT json_extract(record, '$."' || coalesce(a.counter_id, d.counter_id) || '".hidden')
           FROM rounds WHERE rounds.id = call_id AND coalesce(a.counter_id, d.counter_id)), 0),
       a.player_id, a.nickname, a.name, a.character_id, a.counter_id, a.state,
       a.throw, a.at_random, a.post_id,
       d.player_id, d.nickname, d.name, d.character_id, d.counter_id, d.state,
       d.throw, d.at_random, d.post_id,
       voided_by, status = 'void'
FROM prompts JOIN seats AS a ON a.prompt_id = id AND a.position = 0
             JOIN seats AS d ON d.prompt_id = id AND d.position = 1
WHERE kind = 'challenge' AND status IN ('done', 'void');

-- The fight that is going on in a channel. Its latest round holds its enemies and ratings, so that
-- cancelling a round takes the fight back to those of the round before.
CREATE TABLE fights (
    channel_id INTEGER PRIMARY KEY,
    guild_id   INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    round_id   INTEGER NOT NULL UNIQUE REFERENCES rounds ON DELETE CASCADE,
    can_go_on  INTEGER NOT NULL DEFAULT 1  -- whether each side has someone up
);
CREATE INDEX fights_by_server ON fights (guild_id);
INSERT OR REPLACE INTO fights (channel_id, guild_id, round_id, can_go_on)
SELECT channel_id, guild_id, id, json_extract(terms, '$.outcome') IS NULL FROM prompts
WHERE kind = 'fight_call' AND sequel_id IS NULL AND status IN ('open', 'done')
  AND NOT (SELECT ended FROM games WHERE id = game_id) ORDER BY number;
UPDATE pending_forms SET options = json_remove(options, '$.terms.outcome');

-- A removed counter keeps its row, for the names and figures of old results.
ALTER TABLE counters ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX counters_in_play ON counters (game_id, position) WHERE NOT removed;

-- What each exchange and each Apply took, as its message told it. A hidden figure is NULL.
-- Without the cast its column has no type, and SQLite would not use the index for the join below.
CREATE TEMP TABLE hits AS
SELECT CAST(coalesce(counter_id, character_id) AS INTEGER) AS owner_id, number,
       coalesce(call_id, id) AS round_id,
       game_id, name, counter_id NOT NULL AS on_counter, status = 'void' AS void,
       json_extract(toll, '$.figures[0]') AS before, json_extract(toll, '$.figures[1]') AS after,
       json_extract(toll, '$.figures[2]') AS total, json_extract(toll, '$.down') AS down,
       (SELECT damage * (1 + (attacker_throw = defender_throw)) FROM exchanges
        WHERE exchanges.id = prompts.id) AS amount
FROM prompts JOIN seats ON prompt_id = id AND position = 1 WHERE toll <> 'null'
UNION ALL
SELECT danger_id, number, id, game_id, json_extract(it, '$.name'), 1, 0,
       iif(json_extract(it, '$.hidden'), NULL, json_extract(record, '$."".danger_before')),
       iif(json_extract(it, '$.hidden'), NULL, json_extract(it, '$.points')),
       json_extract(it, '$.total_points'), NOT json_extract(it, '$.points'), applied
FROM (SELECT *, json_extract(record, '$."' || danger_id || '"') AS it FROM prompts
      WHERE applied NOT NULL) WHERE it NOT NULL;
CREATE INDEX hits_by_owner ON hits (owner_id, number);

CREATE TEMP TABLE owners (id INTEGER PRIMARY KEY, guild_id, strain, points, total);
INSERT INTO owners
SELECT id, guild_id, strain, points, total_points FROM characters
UNION ALL SELECT id, guild_id, strain, points, 9999 FROM deleted_characters
UNION ALL SELECT id, NULL, 0, points, total_points FROM counters;

-- One ledger for strain and points. Ids are never reused, since rounds remember where it stood.
ALTER TABLE ledger RENAME TO old_ledger;
CREATE TABLE ledger (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    owner_id   INTEGER NOT NULL,  -- a character, a deleted character or a counter
    tally      TEXT NOT NULL,     -- strain or points
    operation  TEXT NOT NULL,
    amount     INTEGER NOT NULL,  -- what was asked for
    before     INTEGER NOT NULL,
    after      INTEGER NOT NULL,
    total      INTEGER,           -- the most points that there could be
    hidden     INTEGER NOT NULL,
    cause      TEXT NOT NULL,
    number     INTEGER,           -- the result that caused it
    round_id   INTEGER,           -- and that result's round
    reason     TEXT NOT NULL DEFAULT '',
    channel_id INTEGER,
    by_id      INTEGER,
    created_at INTEGER NOT NULL DEFAULT 0
);
-- Totals are worked out backwards from today's.
INSERT INTO ledger
SELECT it.id, it.character_id, 'strain', operation, amount, strain - since, strain - since + delta,
       NULL, 0, cause, it.number,
       (SELECT call_id FROM tests WHERE guild_id = owners.guild_id AND number = it.number),
       reason, channel_id, by_id, created_at
FROM (SELECT *, sum(delta) OVER (PARTITION BY character_id ORDER BY id DESC) AS since
      FROM old_ledger) AS it JOIN owners ON owners.id = character_id ORDER BY it.id;
INSERT INTO ledger (owner_id, tally, operation, amount, before, after, total, hidden, cause, number,
                    round_id)
SELECT it.owner_id, 'points', operation, it.amount, points - since, points - since + delta,
       coalesce(hits.total, owners.total), hits.number NOT NULL AND hits.before IS NULL,
       iif(it.number IS NULL, 'by hand', iif(operation = 'correct', 'void', 'hit')), it.number,
       round_id
FROM (SELECT *, sum(delta) OVER (PARTITION BY owner_id ORDER BY id DESC) AS since
      FROM point_entries) AS it JOIN owners ON owners.id = it.owner_id
LEFT JOIN hits ON (hits.owner_id, hits.number) = (it.owner_id, it.number) ORDER BY it.id;

CREATE INDEX ledger_by_owner ON ledger (owner_id, tally);
CREATE INDEX ledger_corrections ON ledger (owner_id, number) WHERE operation = 'correct';
CREATE INDEX ledger_by_round ON ledger (round_id) WHERE round_id IS NOT NULL;

-- An older round ended with its own last result, or with the first change after it that left a
-- total as its record has it. A correction may have rewritten that record. An Apply comes later.
UPDATE rounds SET last_entry_id = (
    SELECT max(iif(corrected, last, coalesce((
        SELECT id FROM ledger WHERE (owner_id, tally) = (own.owner_id, own.tally) AND id >= last
          AND after = json_extract(record, '$."' || own.owner_id || '".' || own.tally)
        ORDER BY id LIMIT 1), last)))
    FROM (SELECT owner_id, tally, max(iif(operation = 'correct', 0, id)) AS last,
                 max(operation = 'correct') AS corrected
          FROM ledger WHERE round_id = rounds.id AND tally = iif(kind = 'call', 'strain', 'points')
          GROUP BY +owner_id) AS own)
WHERE kind LIKE '%call' AND status <> 'open';

-- Counters that are already gone come back as removed ones, with the hits that they took.
-- A hidden one's figures are worked out backwards from those that its round left.
DELETE FROM hits WHERE NOT on_counter OR owner_id IN (SELECT id FROM counters);
INSERT INTO counters (id, game_id, parent_id, position, name, group_name, points, total_points,
                      hidden, known, removed)
SELECT owner_id, game_id, 0, 0, name, '', 0, coalesce(total, 1), before IS NULL, 1, 1
FROM (SELECT *, max(number) FROM hits GROUP BY owner_id);
INSERT INTO ledger (owner_id, tally, operation, amount, before, after, total, hidden, cause, number,
                    round_id)
SELECT owner_id, 'points', 'remove', amount,
       coalesce(before, (SELECT json_extract(record, '$."' || owner_id || '".points')
                         FROM rounds WHERE id = round_id)
                        + sum(amount * NOT void) OVER (PARTITION BY owner_id, round_id
                                                       ORDER BY number DESC),
                iif(down, amount, 9999)),
       coalesce(after, iif(down, 0, 9999 - amount)), coalesce(total, 9999), before IS NULL, 'hit',
       number, round_id
FROM hits ORDER BY number;
INSERT INTO ledger (owner_id, tally, operation, amount, before, after, total, hidden, cause, number,
                    round_id)
SELECT owner_id, 'points', 'correct', 0, 0, 0, coalesce(total, 9999), before IS NULL, 'void',
       number, round_id
FROM hits WHERE void;

-- Those hits and each Apply lie after their round's end, so they are replayed from its record.
-- An older record already counts them, and goes back to the figure before the first.
UPDATE rounds SET record = json_patch(record, (
    SELECT json_group_object(CAST(owner_id AS TEXT), json_object('points', before))
    FROM (SELECT owner_id, before, min(id) AS first FROM ledger
          WHERE round_id = rounds.id AND cause = 'hit' GROUP BY +owner_id)
    WHERE first > coalesce(last_entry_id, 0)
      AND json_extract(record, '$."' || owner_id || '"') NOT NULL))
WHERE kind LIKE '%call' AND status <> 'open';

DROP TABLE hits;
DROP TABLE owners;
DROP TABLE old_ledger;
DROP TABLE point_entries;
DROP TABLE seats;
DROP TABLE prompts;

CREATE INDEX ledger_by_author ON ledger (by_id) WHERE by_id IS NOT NULL;
CREATE TRIGGER ledger_moves_totals AFTER INSERT ON ledger WHEN NEW.before <> NEW.after
BEGIN
    UPDATE characters SET strain = NEW.after WHERE NEW.tally = 'strain' AND id = NEW.owner_id;
    UPDATE characters SET points = NEW.after
    WHERE NEW.tally = 'points' AND id = NEW.owner_id AND points <> NEW.after;
    UPDATE counters SET points = NEW.after WHERE id = NEW.owner_id;
    UPDATE deleted_characters SET strain = iif(NEW.tally = 'strain', NEW.after, strain),
                                  points = iif(NEW.tally = 'points', NEW.after, points)
    WHERE id = NEW.owner_id;
END;

CREATE TRIGGER a_round_ends_in_the_ledger AFTER UPDATE OF endings ON rounds
BEGIN
    UPDATE rounds SET last_entry_id = (SELECT max(id) FROM ledger) WHERE id = NEW.id;
END;

CREATE UNIQUE INDEX rounds_by_number ON rounds (guild_id, number);
CREATE INDEX rounds_by_channel ON rounds (channel_id, number);
CREATE INDEX rounds_by_gms ON rounds (channel_id, number) WHERE by_gm;
CREATE INDEX rounds_by_caller ON rounds (caller_id, opened_at);
CREATE INDEX rounds_by_writer ON rounds (note_by) WHERE note_by IS NOT NULL;
CREATE INDEX rounds_by_next ON rounds (next_id) WHERE next_id IS NOT NULL;
CREATE INDEX rounds_open ON rounds (guild_id, caller_id) WHERE status = 'open';
CREATE INDEX rounds_open_by_caller ON rounds (caller_id) WHERE status = 'open';
CREATE INDEX rounds_open_by_game ON rounds (game_id) WHERE status = 'open';
CREATE INDEX rounds_over ON rounds (game_id, number) WHERE status <> 'open';
CREATE INDEX participants_by_player ON participants (player_id, state);
CREATE INDEX participants_by_character ON participants (character_id)
    WHERE character_id IS NOT NULL;
CREATE INDEX participants_by_post ON participants (post_id) WHERE post_id IS NOT NULL;
CREATE UNIQUE INDEX exchanges_by_number ON exchanges (guild_id, number);
CREATE INDEX exchanges_by_channel ON exchanges (channel_id, created_at, number);
CREATE INDEX exchanges_by_game ON exchanges (game_id, created_at, number);
CREATE INDEX exchanges_by_round ON exchanges (round_id);
CREATE INDEX exchanges_by_call ON exchanges (call_id) WHERE call_id IS NOT NULL;
CREATE INDEX exchanges_by_corrector ON exchanges (corrected_by) WHERE corrected_by IS NOT NULL;

-- Announcements that are still to be sent tell a change of strain or points in one way.
UPDATE messages SET facts = json_remove(
    json_set(facts, '$.changes', json_extract(facts, '$.shifts')), '$.shifts')
WHERE kind IN ('strain', 'correction') AND json_valid(facts);
UPDATE messages SET facts = json_remove(json_set(facts, '$.strain_alert', NULL, '$.changes', (
    SELECT json_group_array(json_object(
        'name', key, 'before', json_extract(value, '$.figures[0]'),
        'after', json_extract(value, '$.figures[1]'), 'total', json_extract(value, '$.figures[2]'),
        'hidden', 0, 'on_sheet', 1))
    FROM json_each(facts, '$.tolls'))), '$.tolls')
WHERE kind = 'points' AND json_valid(facts);
UPDATE messages SET facts = json_remove(json_set(facts,
    '$.had_change', json_extract(facts, '$.had_toll'),
    '$.change', json(iif(json_extract(facts, '$.toll') IS NULL, 'null', json_object(
        'name', json_extract(facts, '$.name'), 'before', json_extract(facts, '$.toll.figures[0]'),
        'after', coalesce(json_extract(facts, '$.toll.figures[1]'),
                          NOT json_extract(facts, '$.toll.down')),
        'total', json_extract(facts, '$.toll.figures[2]'),
        'hidden', json_extract(facts, '$.toll.figures') IS NULL,
        'on_sheet', json_extract(facts, '$.toll.on_sheet'))))), '$.toll', '$.had_toll')
WHERE kind = 'voiding' AND json_valid(facts);


-- A pet, hireling or ally, who fights beside its player's own character.
ALTER TABLE characters ADD COLUMN companion INTEGER NOT NULL DEFAULT 0;

-- Whether the bot has greeted a server. Those that it is already in are not greeted.
ALTER TABLE servers ADD COLUMN greeted INTEGER NOT NULL DEFAULT 0;
UPDATE servers SET greeted = 1;

-- Whether a game's GMs have chosen `quiet`. One that has called a party has.
ALTER TABLE games ADD COLUMN quiet_chosen INTEGER NOT NULL DEFAULT 0;
UPDATE games SET quiet_chosen = 1 WHERE quiet OR id IN (
    SELECT game_id FROM rounds JOIN participants ON round_id = id AND position = 1
    WHERE kind IN ('call', 'digits_call'));


ALTER TABLE participants ADD COLUMN companion INTEGER NOT NULL DEFAULT 0;
-- In a fight, what they do with their attack: attack, pass, other (something else) or sealed.
ALTER TABLE participants ADD COLUMN action TEXT NOT NULL DEFAULT 'attack';
UPDATE participants SET action = 'pass' WHERE has_attacked AND NOT EXISTS (
    SELECT 1 FROM exchanges WHERE call_id = participants.round_id
      AND position = participants.position AND attacker_player_id IS NOT NULL);
-- Whether a fight has asked its player for hit points and damage, which it does once.
ALTER TABLE characters ADD COLUMN asked_for_points INTEGER NOT NULL DEFAULT 0;
-- Whether it still stood when a fight with it was ended, so that the next form does not tick it.
ALTER TABLE counters ADD COLUMN left_over INTEGER NOT NULL DEFAULT 0;
UPDATE counters SET left_over = 1 WHERE id IN (
    SELECT value FROM rounds, json_each(options, '$.counter_ids') WHERE is_last);

-- An unsent announcement of format 2 told of one counter's figures, where later ones have states.
UPDATE messages SET facts = json_set(facts, '$.states', (
    SELECT json_array(json_array(
        json_set(it, '$.points', coalesce(json_extract(facts, '$.before'), json_extract(facts, '$.points'))),
        json(it)))
    FROM (SELECT json_object(
        'name', json_extract(facts, '$.names[0]'), 'points', json_extract(facts, '$.points'),
        'total', json_extract(facts, '$.total'), 'damage', json_extract(facts, '$.damage'),
        'rating', NULL, 'attack_rating', NULL, 'note', '') AS it)))
WHERE kind = 'counter' AND json_valid(facts) AND json_extract(facts, '$.states') IS NULL;

-- A forgotten player's character had an English name. A blank one is shown in any language.
UPDATE tests SET name = '' WHERE player_id = 0 AND name = 'Someone'
    AND NOT EXISTS (SELECT 1 FROM characters WHERE id = character_id);

-- The character whose post they were called for, who must then be the one to answer.
ALTER TABLE participants ADD COLUMN called_as INTEGER;
-- Format 3 did not note that a call was made on a post, which then has its one player's roll.
UPDATE rounds SET options = json_set(options, '$.on_post', json('true'))
WHERE kind IN ('call', 'digits_call') AND status = 'open' AND (
    SELECT count(*) = 1 AND count(post_id) = 1 FROM participants WHERE round_id = rounds.id);

-- The sheets and counters of each open round, so that a change to one finds the cards to redraw.
CREATE TABLE involved (
    round_id INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    owner_id INTEGER NOT NULL,
    PRIMARY KEY (round_id, owner_id)
) WITHOUT ROWID;
CREATE INDEX involved_by_owner ON involved (owner_id);

CREATE TRIGGER involved_follows_rounds AFTER UPDATE OF status, options ON rounds
BEGIN
    DELETE FROM involved WHERE round_id = NEW.id;
    INSERT INTO involved
    SELECT NEW.id, coalesce(character_id, counter_id) AS owner_id FROM participants
    WHERE NEW.status = 'open' AND round_id = NEW.id AND owner_id IS NOT NULL
    UNION SELECT NEW.id, value FROM json_each(NEW.options, '$.counter_ids')
    WHERE NEW.status = 'open';
END;

-- A new or replaced participant may bring another sheet. The update only sets off the trigger above.
CREATE TRIGGER involved_follows_participants AFTER INSERT ON participants
WHEN NOT EXISTS (SELECT 1 FROM involved WHERE round_id = NEW.round_id
                   AND owner_id = coalesce(NEW.character_id, NEW.counter_id))
BEGIN
    UPDATE rounds SET options = options WHERE id = NEW.round_id AND status = 'open';
END;

UPDATE rounds SET options = options WHERE status = 'open';
