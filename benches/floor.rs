//! How far a render is from the time that the YAML parser alone needs: `cargo bench --bench floor -- FILE`.

use std::hint::black_box;
use std::time::Instant;

use manifestry::model::ReadOptions;
use manifestry::render::{self, Options};

fn median_seconds(mut work: impl FnMut()) -> f64 {
    let mut times: Vec<f64> = (0..11)
        .map(|_| {
            let start = Instant::now();
            work();
            start.elapsed().as_secs_f64()
        })
        .collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> std::io::Result<()> {
    let file = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let text = std::fs::read_to_string(file.as_deref().unwrap_or("examples/web/component.yaml"))?;
    let parser =
        median_seconds(|| assert!(granit_parser::Parser::new_from_str(&text).all(|event| black_box(event).is_ok())));
    let render = median_seconds(|| {
        let loaded = render::read(text.as_bytes(), &ReadOptions::default());
        assert!(render::preview(&loaded.inputs, &Options::default()).manifests.is_some());
    });
    println!("{}", serde_json::json!({"parser": parser, "render": render}));
    Ok(())
}
