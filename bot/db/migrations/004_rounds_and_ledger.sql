-- When the bot was last known to be able to take a tap. An earlier format kept no such record,
-- so there it is the last thing that the bot did. That can only give players more time.
INSERT INTO notes SELECT 'up_at', at FROM (
    SELECT max(created_at) AS at FROM messages
    UNION ALL SELECT due_at - 86400 FROM timers WHERE chore = 'back_up')
WHERE at IS NOT NULL ORDER BY at DESC LIMIT 1;

ALTER TABLE servers ADD COLUMN had_bot INTEGER NOT NULL DEFAULT 0;  -- the bot user was seen in it
-- Set once the server's owner has been pinged for this game.
ALTER TABLE games ADD COLUMN owner_told INTEGER NOT NULL DEFAULT 0;

ALTER TABLE in_use RENAME COLUMN home_id TO parent_id;
ALTER TABLE prompts RENAME COLUMN home_id TO parent_id;
ALTER TABLE tests RENAME COLUMN home_id TO parent_id;
ALTER TABLE offers RENAME COLUMN home_id TO parent_id;
ALTER TABLE places RENAME COLUMN home_id TO parent_id;
ALTER TABLE game_sheets RENAME COLUMN home_id TO parent_id;
ALTER TABLE counters RENAME COLUMN home_id TO parent_id;
ALTER TABLE counter_kinds RENAME COLUMN home_id TO parent_id;
ALTER TABLE timers RENAME COLUMN home_id TO parent_id;
ALTER TABLE moves RENAME COLUMN home_ids TO parent_ids;
ALTER TABLE games RENAME COLUMN paused_home_id TO paused_parent_id;

ALTER TABLE prompts RENAME TO rounds;
ALTER TABLE seats RENAME COLUMN prompt_id TO round_id;
ALTER TABLE sitting_out RENAME COLUMN prompt_id TO round_id;

ALTER TABLE seats RENAME TO participants;

ALTER TABLE rounds RENAME COLUMN sequel_id TO next_id;
ALTER TABLE rounds RENAME COLUMN origin_id TO first_id;

ALTER TABLE offers RENAME TO assists;

ALTER TABLE messages RENAME COLUMN lane TO queue_id;
ALTER TABLE lanes RENAME TO queues;

ALTER TABLE timers RENAME COLUMN chore TO kind;
ALTER TABLE long_work RENAME TO batch_jobs;

ALTER TABLE drafts RENAME TO pending_forms;
ALTER TABLE draft_parts RENAME TO pending_form_parts;
ALTER TABLE pending_form_parts RENAME COLUMN draft_id TO form_id;
