-- Whether a message is sent without a notification.
ALTER TABLE messages ADD COLUMN silent INTEGER NOT NULL DEFAULT 0;
