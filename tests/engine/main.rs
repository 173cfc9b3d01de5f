//! The engine, through its library interface and through the command line.

mod cases;
mod support;
