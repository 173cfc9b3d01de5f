#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    manifestry_fuzz::render(input);
});
