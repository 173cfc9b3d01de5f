//! How input is read: its encodings, its limits, and the lines that errors point at.

mod limits;
mod misreading;
mod reading;
mod source_lines;
