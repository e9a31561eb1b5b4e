-- A server's language. A named game's own is among its `own_settings`.
ALTER TABLE servers ADD COLUMN language TEXT NOT NULL DEFAULT 'en';
-- These two find, at a start, the servers in which anything may be other than English.
CREATE INDEX servers_not_in_english ON servers (id) WHERE language <> 'en';
CREATE INDEX games_with_a_language ON games (guild_id) WHERE instr(own_settings, '"language"');

-- The game that a message is about, which gives its language. NULL if only its subject can say.
ALTER TABLE messages ADD COLUMN game_id INTEGER;
