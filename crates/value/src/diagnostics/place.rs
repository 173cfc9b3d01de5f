//! Where a walk is within a tree. It lives on the stack, and becomes text only when something is reported.

use std::fmt;

use crate::Key;
use crate::path::write_key;

#[derive(Debug, Clone, Copy)]
pub enum Place<'a> {
    Root,
    Key(&'a Place<'a>, &'a str),
    Index(&'a Place<'a>, usize),
}

impl<'a> Place<'a> {
    pub fn key(&'a self, key: &'a Key) -> Self {
        Self::Key(self, key.shown())
    }

    pub fn name(&'a self, name: &'a str) -> Self {
        Self::Key(self, name)
    }

    pub fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }

    pub fn depth(&self) -> usize {
        match self {
            Self::Root => 0,
            Self::Key(parent, _) | Self::Index(parent, _) => parent.depth() + 1,
        }
    }
}

/// In the syntax of [`Path`](crate::Path).
impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root => Ok(()),
            Self::Key(parent, key) => {
                parent.fmt(f)?;
                write_key(f, key, matches!(parent, Self::Root))
            }
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}
