-- docs/verification.md says how the rows of these tables are hashed.
-- Every column is text, a 64-bit integer or bytes, so that both databases hash alike.

-- History: rows are only ever added.

CREATE TABLE events (
    seq       BIGINT PRIMARY KEY,
    prev      TEXT COLLATE "C" NOT NULL,
    at        TEXT COLLATE "C" NOT NULL, -- of fixed width, and never earlier than the event before
    actor     TEXT COLLATE "C" NOT NULL,
    action    TEXT COLLATE "C" NOT NULL,
    subject   TEXT COLLATE "C" NOT NULL,
    audience  TEXT COLLATE "C" NOT NULL, -- a namespace, '' for every reader, '*' for administrators
    number    BIGINT,
    digest    TEXT COLLATE "C",
    message   TEXT COLLATE "C",
    author    TEXT COLLATE "C",
    source    TEXT COLLATE "C",
    entry     TEXT COLLATE "C",          -- the digest of the row with this seq in one of the tables below
    hash      TEXT COLLATE "C" NOT NULL
);
CREATE INDEX events_by_time ON events (at, seq);
CREATE INDEX events_by_actor ON events (actor, seq);
CREATE INDEX events_by_subject ON events (subject, seq);
CREATE INDEX events_by_audience ON events (audience, seq);

CREATE TABLE revisions (
    seq       BIGINT PRIMARY KEY,
    kind      TEXT COLLATE "C" NOT NULL,
    namespace TEXT COLLATE "C" NOT NULL, -- '' for a CustomResourceDefinition
    name      TEXT COLLATE "C" NOT NULL,
    revision  BIGINT NOT NULL,
    digest    TEXT COLLATE "C" NOT NULL,
    labels    TEXT COLLATE "C" NOT NULL,
    sensitive BIGINT NOT NULL,
    defines   TEXT COLLATE "C",          -- Kind.group, for a CustomResourceDefinition
    UNIQUE (kind, namespace, name, revision)
);
CREATE INDEX revisions_by_defined_kind ON revisions (defines) WHERE defines IS NOT NULL;

CREATE TABLE deletions (
    seq       BIGINT PRIMARY KEY,
    kind      TEXT COLLATE "C" NOT NULL,
    namespace TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    revision  BIGINT NOT NULL
);
CREATE INDEX deletions_by_document ON deletions (kind, namespace, name, seq);

CREATE TABLE records (
    seq       BIGINT PRIMARY KEY,
    kind      TEXT COLLATE "C" NOT NULL,
    namespace TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    number    BIGINT NOT NULL,
    id        TEXT COLLATE "C" NOT NULL,
    digest    TEXT COLLATE "C" NOT NULL,
    changed   BIGINT NOT NULL,
    inputs    TEXT COLLATE "C" NOT NULL,
    labels    TEXT COLLATE "C" NOT NULL,
    engine    TEXT COLLATE "C" NOT NULL,
    details   TEXT COLLATE "C" NOT NULL, -- a blob, because warnings quote values and must be erasable
    body      TEXT COLLATE "C",          -- a blob: the request of a direct render
    UNIQUE (kind, namespace, name, number)
);
CREATE INDEX records_by_time ON records (kind, namespace, name, seq);

-- An application is held unless its last row here is a release.
CREATE TABLE holds (
    seq       BIGINT PRIMARY KEY,
    namespace TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    reason    TEXT COLLATE "C" NOT NULL, -- rollback, force or release
    record    BIGINT NOT NULL,
    secrets   BIGINT NOT NULL
);
CREATE INDEX holds_by_application ON holds (namespace, name, seq);

CREATE TABLE erasures (
    seq       BIGINT PRIMARY KEY,
    erased    BIGINT NOT NULL UNIQUE -- the seq of a revision or a record
);

CREATE TABLE tokens (
    seq        BIGINT PRIMARY KEY,
    name       TEXT COLLATE "C" NOT NULL UNIQUE,
    secret     TEXT COLLATE "C" NOT NULL UNIQUE, -- its digest
    grants     TEXT COLLATE "C" NOT NULL,
    expires_at TEXT COLLATE "C"
);

CREATE TABLE revocations (
    seq       BIGINT PRIMARY KEY,
    name      TEXT COLLATE "C" NOT NULL UNIQUE
);

-- Content, zstd-compressed, under the digest of the uncompressed bytes. Only an erasure removes any.
CREATE TABLE blobs (
    digest    TEXT COLLATE "C" PRIMARY KEY,
    bytes     BYTEA NOT NULL
);
ALTER TABLE blobs ALTER COLUMN bytes SET STORAGE EXTERNAL;

-- The present, which follows from the history.

CREATE TABLE documents (
    kind      TEXT COLLATE "C" NOT NULL,
    namespace TEXT COLLATE "C" NOT NULL,
    name      TEXT COLLATE "C" NOT NULL,
    revision  BIGINT NOT NULL,
    deleted   BIGINT NOT NULL,
    PRIMARY KEY (kind, namespace, name)
);
CREATE INDEX documents_by_namespace ON documents (namespace) WHERE deleted = 0;

-- What each application's current record was made from, or looked for and did not find.
CREATE TABLE dependencies (
    kind                  TEXT COLLATE "C" NOT NULL,
    namespace             TEXT COLLATE "C" NOT NULL,
    name                  TEXT COLLATE "C" NOT NULL, -- Kind.group, for a CustomResourceDefinition
    application_namespace TEXT COLLATE "C" NOT NULL,
    application           TEXT COLLATE "C" NOT NULL,
    pinned                BIGINT NOT NULL,
    PRIMARY KEY (kind, namespace, name, application_namespace, application)
);
CREATE INDEX dependencies_by_application ON dependencies (application_namespace, application);

-- Delivery, outside the chain.

CREATE TABLE fetches (
    record    BIGINT NOT NULL, -- its seq
    actor     TEXT COLLATE "C" NOT NULL,
    at        TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (record, actor)
);

-- A record's OCI artifact, kept as first served so that no upgrade changes a digest.
CREATE TABLE artifacts (
    record          BIGINT PRIMARY KEY, -- its seq
    namespace       TEXT COLLATE "C" NOT NULL,
    name            TEXT COLLATE "C" NOT NULL,
    manifest_digest TEXT COLLATE "C" NOT NULL,
    layer_digest    TEXT COLLATE "C" NOT NULL,
    manifest        BYTEA NOT NULL,
    layer           BYTEA NOT NULL
);
CREATE INDEX artifacts_by_manifest ON artifacts (namespace, name, manifest_digest);
CREATE INDEX artifacts_by_layer ON artifacts (namespace, name, layer_digest);

CREATE TABLE webhooks (
    name         TEXT COLLATE "C" PRIMARY KEY,
    url          TEXT COLLATE "C" NOT NULL,
    secret       TEXT COLLATE "C" NOT NULL,
    namespaces   TEXT COLLATE "C" NOT NULL,
    created_at   TEXT COLLATE "C" NOT NULL,
    due_at       TEXT COLLATE "C" NOT NULL, -- the end of a server's claim on it, or of the pause after a failure
    failures     BIGINT NOT NULL, -- since the last delivery
    last_error   TEXT COLLATE "C",
    failed_at    TEXT COLLATE "C",
    delivered_at TEXT COLLATE "C"
);

CREATE TABLE outbox (
    webhook   TEXT COLLATE "C" NOT NULL,
    record    BIGINT NOT NULL, -- its seq
    refusals  BIGINT NOT NULL,
    queued_at TEXT COLLATE "C" NOT NULL,
    PRIMARY KEY (webhook, record)
);
CREATE INDEX outbox_in_order ON outbox (webhook, queued_at, record);
