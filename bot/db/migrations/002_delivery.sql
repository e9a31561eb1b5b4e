-- Whether a message is sent without a notification.
ALTER TABLE messages ADD COLUMN silent INTEGER NOT NULL DEFAULT 0;
-- The interaction that made a message owed. Nothing older in a channel can be that message.
ALTER TABLE messages ADD COLUMN caused_by INTEGER;
