//! Kustomizations, through the engine and through `manifestry kustomize`.

mod command;
