//! Kustomizations, through the engine and through `manifestry kustomize`.

mod answers;
mod bounds;
mod builds;
mod bundle;
mod command;
mod memory;
mod overlays;
mod patches;
mod secrecy;
mod sharing;
