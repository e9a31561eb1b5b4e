-- When the bot was last known to be able to take a tap. An earlier format kept no such record,
-- so there it is the last thing that the bot did. That can only give players more time.
INSERT INTO notes SELECT 'up_at', at FROM (
    SELECT max(created_at) AS at FROM messages
    UNION ALL SELECT due_at - 86400 FROM timers WHERE chore = 'back_up')
WHERE at IS NOT NULL ORDER BY at DESC LIMIT 1;

ALTER TABLE servers ADD COLUMN had_bot INTEGER NOT NULL DEFAULT 0;  -- the bot user was seen in it
-- Set once the server's owner has been pinged for this game.
ALTER TABLE games ADD COLUMN owner_told INTEGER NOT NULL DEFAULT 0;
