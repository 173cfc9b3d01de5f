-- What the issuer of the writer's ID token attests, as JSON. Null for any other writer, and then not hashed.
ALTER TABLE events ADD COLUMN attested TEXT;
