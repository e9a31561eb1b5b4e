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
