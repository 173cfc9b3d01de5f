//! The documents that users write, and how they are read from files and requests.

pub mod api_version;
pub mod application;
pub mod bundle;
pub mod component;
pub mod document;
pub mod edits;
pub mod fields;
pub mod file_list;
pub mod input;
pub mod instance;
pub mod misplaced;
pub mod prerendered;
pub mod provides;
pub mod repository;
pub mod secrecy;
pub mod source;
pub mod value_paths;
pub mod version_index;
pub mod version_pin;
