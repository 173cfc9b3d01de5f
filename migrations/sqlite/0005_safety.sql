-- Events of format 2 hash salted digests, so that whoever may read them cannot test a guess at a secret. Older events
-- have null in all of these columns. An erasure sets `digest` and `digest_salt` to null in the events about what it erased.
ALTER TABLE events ADD COLUMN format INTEGER;
ALTER TABLE events ADD COLUMN salted_digest TEXT;
ALTER TABLE events ADD COLUMN digest_salt TEXT;
ALTER TABLE events ADD COLUMN claims_salt TEXT;
ALTER TABLE events ADD COLUMN entry_salt TEXT;

-- The paths at which a document has had a value that reached a Secret, as hashes of their keys. Path 0 stands for all.
-- The row of this name in `watermarks` says that the records of earlier versions have been gone through.
CREATE TABLE secret_paths (
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    path      INTEGER NOT NULL,
    PRIMARY KEY (kind, namespace, name, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX sensitive_revisions ON revisions (kind, namespace, name) WHERE sensitive = 1;

-- The file that a document was sent in, and how many of its lines came before, as JSON. A null is not hashed.
ALTER TABLE revisions ADD COLUMN placement TEXT;

-- Which revision wrote each part of a revision. It follows from the texts, is filled in later, and holds only numbers.
CREATE TABLE credits (
    seq       INTEGER PRIMARY KEY, -- the revision's
    credits   TEXT NOT NULL
) STRICT;
