-- How often in a row Discord has refused a card. Until it is tried again, it is not owed.
ALTER TABLE messages ADD COLUMN refusals INTEGER NOT NULL DEFAULT 0;
CREATE INDEX messages_refused ON messages (lane) WHERE refusals;
