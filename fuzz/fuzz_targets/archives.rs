#![no_main]

//! The input is a chart's archive, or a tar file. That is given right checksums and packed, which chance would not do.

use std::io::Write;

fn packed(tar: &[u8]) -> Vec<u8> {
    let mut tar = tar.to_vec();
    for header in tar.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().map(|byte| u32::from(*byte)).sum();
        header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    gzip.write_all(&tar).unwrap();
    gzip.finish().unwrap()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let archive = if input.starts_with(b"\x1f\x8b") { input.to_vec() } else { packed(input) };
    for name in manifestry_engine::chart::load_archive(&archive) {
        assert!(name.split(['/', '\\']).all(|part| !matches!(part, "" | "." | "..")), "{name:?} is outside the chart");
    }
});
