#![no_main]

//! The input is the files of a kustomization, each after a line `=== path`.

libfuzzer_sys::fuzz_target!(|files: &str| manifestry_fuzz::bundle::try_reader(files));
