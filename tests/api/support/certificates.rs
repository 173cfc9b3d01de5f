//! Keys and certificates in PEM, as a chart makes them.

use super::charts::Chart;
use super::history::run;

/// An authority's certificate, and the certificate and P-256 key of 127.0.0.1.
pub fn certificates() -> [String; 3] {
    made(
        r#"{{ $ca := genCAWithKey "ca" 1 (genPrivateKey "ecdsa") }}
        {{- $own := genSignedCertWithKey "proxy" (list "127.0.0.1") nil 1 $ca (genPrivateKey "ecdsa") -}}
        made: {{ list $ca.Cert $own.Cert $own.Key | toJson }}"#,
    )
}

pub fn rsa_key() -> String {
    made(r#"made: {{ (genCA "ca" 1).Key | toJson }}"#)
}

fn made<T: serde::de::DeserializeOwned>(template: &str) -> T {
    let folder = tempfile::tempdir().unwrap();
    let chart = folder.path().join("made.tgz");
    std::fs::write(&chart, Chart::new("made", "1.0.0").with("templates/made.yaml", template).archive()).unwrap();
    let output = run(&["template", chart.to_str().unwrap()]).unwrap();
    serde_json::from_str(output.split_once("made: ").unwrap().1).unwrap()
}
