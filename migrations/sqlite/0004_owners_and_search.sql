-- History. A row gives one revision to an owner, and with it the document, until the next row or a deletion.
CREATE TABLE ownerships (
    seq       INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    owner     TEXT              -- null once the owner has pruned all that was theirs
) STRICT;
CREATE INDEX ownerships_by_document ON ownerships (kind, namespace, name, seq);
CREATE INDEX ownerships_by_owner ON ownerships (owner);

-- The search index, which follows from the records. A row says that every record of an application from event `since`
-- to just before event `until` has a term. A term is part of a digest, so that no content is kept here.
CREATE TABLE spans (
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    term      INTEGER NOT NULL,
    since     INTEGER NOT NULL,
    until     INTEGER NOT NULL, -- the largest number while it lasts
    size      INTEGER NOT NULL, -- how many bits `until - since` has
    PRIMARY KEY (namespace, name, term, since)
) STRICT, WITHOUT ROWID;
CREATE INDEX spans_by_term ON spans (term, size, since, until);
CREATE INDEX spans_by_application ON spans (namespace, name, size, until);

-- The event up to which a table that is filled later has been filled.
CREATE TABLE watermarks (
    name      TEXT PRIMARY KEY,
    seq       INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
