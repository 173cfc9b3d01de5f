//! `render` and `explain` as a shell sees them.

use std::fs;

use crate::support::manifestry;

const SHOP: &str = "examples/quickstart/shop.yaml";

#[test]
fn bad_usage_exits_with_2_and_bad_documents_with_1() {
    let table: [(&[&str], i32, &str); 8] = [
        (&["render"], 2, "PATH"),
        (&["render", "nowhere.yaml"], 2, "cannot read nowhere.yaml"),
        (&["render", "migrations"], 2, "holds no .yaml"),
        (&["render", SHOP, "--set", "version"], 2, "PATH=VALUE"),
        (&["render", SHOP, "--set", "verison=2"], 1, "did you mean `version`"),
        (&["render", SHOP, "--application", "shp"], 1, "did you mean `shop`"),
        (&["render", SHOP, "examples/string-values", "--set", "version=2"], 1, "there are 2"),
        (&["render", "-"], 1, "nothing to render"),
    ];
    for (args, code, said) in table {
        let ran = manifestry(args, b"");
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(code), ""), "{args:?}");
        assert!(ran.stderr.contains(said), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn a_diagnostic_shows_its_source_line() {
    let ran = manifestry(&["render", SHOP, "--strict", "--set", "debug='no'", "--set", "country=SE"], b"");
    let expected = "\
error[type-mismatch]: a string is needed here, and strict normalization does not convert the number 1.10; quote it
  --> examples/quickstart/shop.yaml:21:14
   |
21 |     version: 1.10
   |              ^^^^
   |
   = note: in ConfigMap/shop-settings, at data.VERSION

";
    assert_eq!(ran.stderr, expected);
}

#[test]
fn set_goes_over_values_files_and_those_over_the_documents() {
    let args =
        ["render", SHOP, "examples/string-values", "--instance", "settings", "--set", "version=2.50", "--values", "-"];
    let ran = manifestry(&args, b"{version: 9, country: DK}");
    assert!(
        ran.stdout.contains("  VERSION: \"2.50\"\n  DEBUG: \"false\"\n  COUNTRY: DK\n"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
}

#[test]
fn a_folder_gives_its_documents_at_any_depth_and_nothing_hidden() {
    let folder = tempfile::Builder::new().prefix("app").tempdir().unwrap();
    let shop = fs::read_to_string(crate::support::repository(SHOP)).unwrap();
    let names = ["b/component.yml", "a.YAML", "b/c/app.json", ".git/x.yaml", "notes.txt"];
    for (name, text) in names.into_iter().zip(shop.split("---\n").chain(["[", "["])) {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    let ran = manifestry(&["render", folder.path().to_str().unwrap()], b"");
    assert_eq!((ran.stdout, ran.stderr), (manifestry(&["render", SHOP], b"").stdout, String::new()));
}

#[test]
fn explain_names_the_line_the_carrier_the_conversion_and_what_was_overridden() {
    let ran = manifestry(&["explain", SHOP], b"");
    let line = ran.stdout.lines().find(|line| line.contains("VERSION")).unwrap();
    let story = format!("{SHOP}:21, via {SHOP}:12; number 1.10 made string; overrides \"1.0\" at {SHOP}:5");
    assert_eq!(
        line.split_once(" # ").map(|(field, story)| (field.trim(), story)),
        Some(("VERSION: \"1.10\"", story.as_str()))
    );
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let ran = manifestry(&["render", SHOP, "--values", "-"], br#"{"\e[2Jx\u009b": 1}"#);
    assert_eq!(ran.code, Some(1));
    assert!(!ran.stderr.contains(['\u{1b}', '\u{9b}']), "{:?}", ran.stderr);
}

#[test]
fn each_commands_help_starts_with_its_line_in_the_overview() {
    let overview = manifestry(&["--help"], b"").stdout;
    for command in ["render", "explain", "import", "completions"] {
        let help = manifestry(&[command, "--help"], b"").stdout;
        let line = overview.lines().find_map(|line| line.trim().strip_prefix(command)).unwrap();
        assert_eq!(help.lines().next(), Some(line.trim()));
    }
}
