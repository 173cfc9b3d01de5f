//! Who gave a field its value, and who changed it between two records.

mod changes;
mod fields;
mod index;
mod ingredients;
mod ledger;
