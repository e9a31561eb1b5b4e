-- A named game's sheet that a caller was warned of, in a forum post that is in no game.
CREATE TABLE borrowed_sheets (
    character_id INTEGER NOT NULL REFERENCES characters ON DELETE CASCADE,
    post_id      INTEGER NOT NULL,
    PRIMARY KEY (character_id, post_id)
) WITHOUT ROWID;
