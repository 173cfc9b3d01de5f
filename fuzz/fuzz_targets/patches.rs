#![no_main]

//! The input is the fields of a kustomization whose objects include a Secret.

libfuzzer_sys::fuzz_target!(|fields: &str| manifestry_fuzz::bundle::try_patches(fields));
