-- History. A row gives one revision to an owner, and with it the document, until the next row or a deletion.
CREATE TABLE ownerships (
    seq       BIGINT PRIMARY KEY,
    kind      TEXT COLLATE "C" NOT NULL,
    namespace TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    revision  BIGINT NOT NULL,
    owner     TEXT COLLATE "C" -- null once the owner has pruned all that was theirs
);
CREATE INDEX ownerships_by_document ON ownerships (kind, namespace, name, seq);
CREATE INDEX ownerships_by_owner ON ownerships (owner);

-- The search index, which follows from the records. A row says that every record of an application from event `since`
-- to just before event `until` has a term. A term is part of a digest, so that no content is kept here.
CREATE TABLE spans (
    namespace TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    term      BIGINT NOT NULL,
    since     BIGINT NOT NULL,
    until     BIGINT NOT NULL, -- the largest number while it lasts
    size      BIGINT NOT NULL, -- how many bits `until - since` has
    PRIMARY KEY (namespace, name, term, since)
);
CREATE INDEX spans_by_term ON spans (term, size, since, until);
CREATE INDEX spans_by_application ON spans (namespace, name, size, until);

-- The event up to which a table that is filled later has been filled.
CREATE TABLE watermarks (
    name      TEXT COLLATE "C" PRIMARY KEY,
    seq       BIGINT NOT NULL
);
