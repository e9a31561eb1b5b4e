-- Set if its player tapped Random. Nothing says so of an older throw, which counts as chosen.
ALTER TABLE seats ADD COLUMN at_random INTEGER NOT NULL DEFAULT 0;
