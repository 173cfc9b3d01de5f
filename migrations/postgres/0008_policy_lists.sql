-- The policies, bindings and parameters that a record was checked against. Most records of a server have the same
-- ones, so each list is stored once, as JSON, under its digest. Older records have theirs at the end of `inputs`.
CREATE TABLE policy_lists (
    digest    TEXT COLLATE "C" PRIMARY KEY,
    inputs    TEXT COLLATE "C" NOT NULL
);

-- The digest of its list. A null is not hashed.
ALTER TABLE records ADD COLUMN policies TEXT COLLATE "C";
