-- Set if its subject's first card links to it, and so is redrawn once this one is posted.
ALTER TABLE messages ADD COLUMN is_linked INTEGER NOT NULL DEFAULT 0;
