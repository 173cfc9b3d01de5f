-- Events of format 2 hash salted digests, so that whoever may read them cannot test a guess at a secret. Older events
-- have null in all of these columns. An erasure sets `digest` and `digest_salt` to null in the events about what it erased.
ALTER TABLE events ADD COLUMN format BIGINT;
ALTER TABLE events ADD COLUMN salted_digest TEXT COLLATE "C";
ALTER TABLE events ADD COLUMN digest_salt TEXT COLLATE "C";
ALTER TABLE events ADD COLUMN claims_salt TEXT COLLATE "C";
ALTER TABLE events ADD COLUMN entry_salt TEXT COLLATE "C";
