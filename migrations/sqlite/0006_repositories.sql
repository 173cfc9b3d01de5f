-- Null for a record that routes deliver, and then not hashed. For one that is history only, it is the number of the
-- record that they deliver in its place, or 0 if there is none.
ALTER TABLE records ADD COLUMN delivered INTEGER;
