//! Kustomizations, through the engine and through `manifestry kustomize`.

mod bounds;
mod builds;
mod command;
mod memory;
mod secrecy;
mod sharing;
mod answers;
mod bundle;
mod command;
mod grammar;
mod overlays;
mod patches;
