//! Kustomizations, through the engine and through `manifestry kustomize`.

mod bounds;
mod builds;
mod command;
mod memory;
mod secrecy;
mod sharing;
