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
