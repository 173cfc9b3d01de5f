-- docs/verification.md says how the rows of these tables are hashed.
-- Every column is text, a 64-bit integer or bytes, so that both databases hash alike.

-- History: rows are only ever added.

CREATE TABLE events (
    seq       INTEGER PRIMARY KEY,
    prev      TEXT NOT NULL,
    at        TEXT NOT NULL, -- of fixed width, and never earlier than the event before
    actor     TEXT NOT NULL,
    action    TEXT NOT NULL,
    subject   TEXT NOT NULL,
    audience  TEXT NOT NULL, -- a namespace, '' for every reader, '*' for administrators
    number    INTEGER,
    digest    TEXT,
    message   TEXT,
    author    TEXT,
    source    TEXT,
    entry     TEXT,          -- the digest of the row with this seq in one of the tables below
    hash      TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_time ON events (at, seq);
CREATE INDEX events_by_actor ON events (actor, seq);
CREATE INDEX events_by_subject ON events (subject, seq);
CREATE INDEX events_by_audience ON events (audience, seq);

CREATE TABLE revisions (
    seq       INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL, -- '' for a CustomResourceDefinition
    name      TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    digest    TEXT NOT NULL,
    labels    TEXT NOT NULL,
    sensitive INTEGER NOT NULL,
    defines   TEXT,          -- Kind.group, for a CustomResourceDefinition
    UNIQUE (kind, namespace, name, revision)
) STRICT;
CREATE INDEX revisions_by_defined_kind ON revisions (defines) WHERE defines IS NOT NULL;

CREATE TABLE deletions (
    seq       INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    revision  INTEGER NOT NULL
) STRICT;
CREATE INDEX deletions_by_document ON deletions (kind, namespace, name, seq);

CREATE TABLE records (
    seq       INTEGER PRIMARY KEY,
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    number    INTEGER NOT NULL,
    id        TEXT NOT NULL,
    digest    TEXT NOT NULL,
    changed   INTEGER NOT NULL,
    inputs    TEXT NOT NULL,
    labels    TEXT NOT NULL,
    engine    TEXT NOT NULL,
    details   TEXT NOT NULL, -- a blob, because warnings quote values and must be erasable
    body      TEXT,          -- a blob: the request of a direct render
    UNIQUE (kind, namespace, name, number)
) STRICT;
CREATE INDEX records_by_time ON records (kind, namespace, name, seq);

-- An application is held unless its last row here is a release.
CREATE TABLE holds (
    seq       INTEGER PRIMARY KEY,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    reason    TEXT NOT NULL, -- rollback, force or release
    record    INTEGER NOT NULL,
    secrets   INTEGER NOT NULL
) STRICT;
CREATE INDEX holds_by_application ON holds (namespace, name, seq);

CREATE TABLE erasures (
    seq       INTEGER PRIMARY KEY,
    erased    INTEGER NOT NULL UNIQUE -- the seq of a revision or a record
) STRICT;

CREATE TABLE tokens (
    seq        INTEGER PRIMARY KEY,
    name       TEXT NOT NULL UNIQUE,
    secret     TEXT NOT NULL UNIQUE, -- its digest
    grants     TEXT NOT NULL,
    expires_at TEXT
) STRICT;

CREATE TABLE revocations (
    seq       INTEGER PRIMARY KEY,
    name      TEXT NOT NULL UNIQUE
) STRICT;

-- Content, zstd-compressed, under the digest of the uncompressed bytes. Only an erasure removes any.
CREATE TABLE blobs (
    digest    TEXT PRIMARY KEY,
    bytes     BLOB NOT NULL
) STRICT;

-- The present, which follows from the history.

CREATE TABLE documents (
    kind      TEXT NOT NULL,
    namespace TEXT NOT NULL,
    name      TEXT NOT NULL,
    revision  INTEGER NOT NULL,
    deleted   INTEGER NOT NULL,
    PRIMARY KEY (kind, namespace, name)
) STRICT, WITHOUT ROWID;
CREATE INDEX documents_by_namespace ON documents (namespace) WHERE deleted = 0;

-- What each application's current record was made from, or looked for and did not find.
CREATE TABLE dependencies (
    kind                  TEXT NOT NULL,
    namespace             TEXT NOT NULL,
    name                  TEXT NOT NULL, -- Kind.group, for a CustomResourceDefinition
    application_namespace TEXT NOT NULL,
    application           TEXT NOT NULL,
    pinned                INTEGER NOT NULL,
    PRIMARY KEY (kind, namespace, name, application_namespace, application)
) STRICT, WITHOUT ROWID;
CREATE INDEX dependencies_by_application ON dependencies (application_namespace, application);

-- Delivery, outside the chain.

CREATE TABLE fetches (
    record    INTEGER NOT NULL, -- its seq
    actor     TEXT NOT NULL,
    at        TEXT NOT NULL,
    PRIMARY KEY (record, actor)
) STRICT, WITHOUT ROWID;

-- A record's OCI artifact, kept as first served so that no upgrade changes a digest.
CREATE TABLE artifacts (
    record          INTEGER PRIMARY KEY, -- its seq
    namespace       TEXT NOT NULL,
    name            TEXT NOT NULL,
    manifest_digest TEXT NOT NULL,
    layer_digest    TEXT NOT NULL,
    manifest        BLOB NOT NULL,
    layer           BLOB NOT NULL
) STRICT;
CREATE INDEX artifacts_by_manifest ON artifacts (namespace, name, manifest_digest);
CREATE INDEX artifacts_by_layer ON artifacts (namespace, name, layer_digest);

CREATE TABLE webhooks (
    name         TEXT PRIMARY KEY,
    url          TEXT NOT NULL,
    secret       TEXT NOT NULL,
    namespaces   TEXT NOT NULL,
    created_at   TEXT NOT NULL,
    due_at       TEXT NOT NULL, -- the end of a server's claim on it, or of the pause after a failure
    failures     INTEGER NOT NULL, -- since the last delivery
    last_error   TEXT,
    failed_at    TEXT,
    delivered_at TEXT
) STRICT, WITHOUT ROWID;

CREATE TABLE outbox (
    webhook   TEXT NOT NULL,
    record    INTEGER NOT NULL, -- its seq
    refusals  INTEGER NOT NULL,
    queued_at TEXT NOT NULL,
    PRIMARY KEY (webhook, record)
) STRICT, WITHOUT ROWID;
CREATE INDEX outbox_in_order ON outbox (webhook, queued_at, record);
