//! Generated overlays, against digests of kustomize's answers, and with random damage.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use sha2::{Digest, Sha256};

use super::bundle::{build, files, printed, try_patches, try_reader};
use crate::grammar::{Dice, Grammar};
use crate::support::repository;

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::read(&recorded("overlays.grammar")));

fn recorded(file: &str) -> String {
    fs::read_to_string(repository("tests/kustomize").join(file)).unwrap()
}

fn overlay(seed: u64) -> String {
    GRAMMAR.draw("overlay", &mut Dice(seed)) + "\n"
}

#[test]
fn each_overlay_gets_the_recorded_answer() {
    let answers = recorded("overlays.answers");
    assert_eq!(answers.split_whitespace().count(), 2000);
    let is_wrong = |(seed, answer): &(u64, &str)| match printed(build(&overlay(*seed))) {
        Ok(text) => hex::encode(&Sha256::digest(text)[..4]) != *answer,
        Err(_) => *answer != "refused",
    };
    let wrong = Vec::from_iter((0..).zip(answers.split_whitespace()).filter(is_wrong).map(|(seed, _)| seed));
    assert_eq!(wrong, [0; 0], "scripts/compare/overlays.py shows how these seeds differ");
}

#[test]
#[ignore = "for scripts/compare/overlays.py"]
fn write() {
    let (Ok(folder), Ok(seeds)) = (env::var("OVERLAYS_FOLDER"), env::var("OVERLAYS_SEEDS")) else { return };
    let (start, end) = seeds.split_once(' ').unwrap();
    for seed in start.parse().unwrap()..end.parse().unwrap() {
        for (path, text) in files(&overlay(seed)) {
            let file = Path::new(&folder).join(format!("{seed}/{path}"));
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
    }
}

/// Takes out, repeats or replaces a few pieces.
fn damaged(text: &str, dice: &mut Dice) -> String {
    #[rustfmt::skip]
    const PIECES: [&str; 30] = [
        "null", "[]", "{}", "[[]]", "''", "*", "-", "-1", "0", "99999999999999999999", "é", "\\", "[=]", "[a", "(", "~1", "..",
        "&a", "*a", "<<", "!!int", "$patch", "\n---\n", "\t", "Secret", "keys", "stringData", "b", "metadata", "name",
    ];
    let is_sign = |char: char| !char.is_alphanumeric();
    let pieces = text
        .split_inclusive(is_sign)
        .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.trim_end_matches(is_sign).len())));
    let mut pieces = Vec::from_iter(pieces.filter(|piece| !piece.is_empty()));
    for _ in 0..=dice.below(3) {
        let (words, signs): (Vec<usize>, _) = (0..pieces.len()).partition(|at| !pieces[*at].starts_with(is_sign));
        let places = if dice.below(5) == 0 || words.is_empty() { signs } else { words };
        let (at, other) = (places[dice.below(places.len())], places[dice.below(places.len())]);
        pieces[at] =
            [PIECES[dice.below(PIECES.len())], PIECES[dice.below(PIECES.len())], pieces[other], ""][dice.below(4)];
    }
    pieces.concat()
}

/// The bodies of the fuzz targets. `DAMAGED_OVERLAYS` asks for more rounds.
#[test]
fn damaged_overlays_neither_panic_nor_show_a_secret() {
    for seed in 0..env::var("DAMAGED_OVERLAYS").map_or(200, |count| count.parse().unwrap()) {
        let dice = &mut Dice(seed);
        let mut fields = GRAMMAR.draw("top", dice) + "\nkind: Kustomization";
        if dice.below(2) == 0 {
            let secret = format!("source: {{kind: Secret, fieldPath: stringData.{}}} #", ["a", "b"][dice.below(2)]);
            fields = fields.replace("source: ", &secret);
        }
        let (bundle, fields) = (damaged(&overlay(seed), dice), damaged(&fields, dice));
        let outcome = std::panic::catch_unwind(|| (try_reader(&bundle), try_patches(&fields)));
        assert!(outcome.is_ok(), "seed {seed}:\n{fields}\n\n{bundle}");
    }
}
