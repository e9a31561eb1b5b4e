-- The parts of a draft that are about other people, such as each sheet of an import's preview.
CREATE TABLE draft_parts (
    draft_id  INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    user_id   INTEGER NOT NULL,
    former_id INTEGER NOT NULL,  -- differs from user_id if the draft hands something over
    content   TEXT NOT NULL,  -- JSON
    PRIMARY KEY (draft_id, position)
) WITHOUT ROWID;
CREATE INDEX draft_parts_by_user ON draft_parts (user_id);
CREATE INDEX draft_parts_by_former ON draft_parts (former_id);

-- An open preview's changes become its parts. Each takes the number of the row with its name.
INSERT INTO draft_parts
SELECT draft_id, max(number), json_extract(max(change), '$.after.player_id'),
       coalesce(json_extract(max(change), '$.before.player_id'),
                json_extract(max(change), '$.after.player_id')),
       max(change)
FROM (
    SELECT drafts.id AS draft_id, json_extract(value, '$.lines.name') AS name,
           json_extract(value, '$.number') AS number, NULL AS change
    FROM drafts, json_each(options, '$.rows')
    UNION ALL
    SELECT drafts.id, json_extract(value, '$.after.name'), NULL, value
    FROM drafts, json_each(json_extract(options, '$.shown'))
)
GROUP BY draft_id, name HAVING max(change) IS NOT NULL;
UPDATE drafts SET options = '{}' WHERE json_extract(options, '$.shown') IS NOT NULL;
