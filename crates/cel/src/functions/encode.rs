//! The functions that write or read JSON, YAML, base64 and digests.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use manifestry_value::{Code, Extent, Node, Scalar, parse_embedded};

use crate::datum::Form;
use crate::meter::Meter;
use crate::{Datum, Outcome, cost, failed};

pub(super) fn to_json(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    Ok(Datum::string(writable(meter, &args[0])?.to_json()))
}

pub(super) fn to_yaml(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let yaml = writable(meter, &args[0])?.to_yaml()?;
    // Indentation was not paid for in advance.
    meter.work.grow_text(0, yaml.len())?;
    Ok(Datum::string(yaml))
}

/// The value as a tree whose text is paid for.
fn writable(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<Node> {
    meter.look_at(datum);
    let node = meter.output(datum, None)?;
    let extent = meter.work.measure(&node, cost::ENTRY)?;
    meter.work.spend(extent.bytes / 2)?;
    meter.saw_secret |= node.holds_secret();
    meter.take_in(&node);
    let mut growth = 0;
    node.for_each(&mut |node| {
        growth += node.as_scalar().map_or(0, growth_of);
        growth += node.entries().map(|(key, _)| escapes_in(&key.text)).sum::<usize>();
    });
    meter.work.grow_text(extent.bytes, growth)?;
    Ok(node)
}

/// At most how much longer a scalar gets when it is written.
fn growth_of(scalar: &Scalar) -> usize {
    /// `1e308` is written with all of its digits.
    const LONGEST_NUMBER: usize = 330;
    let may_have_exponent = !scalar.is_quoted()
        && scalar.text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        && scalar.text.contains(['e', 'E']);
    escapes_in(&scalar.text) + if may_have_exponent { LONGEST_NUMBER } else { 0 }
}

fn escapes_in(text: &str) -> usize {
    5 * text.bytes().filter(u8::is_ascii_control).count()
}

pub(super) fn from_yaml(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let text = meter.string(&args[0])?;
    meter.work.spend(cost::FAILURE + cost::PARSED_BYTE * text.len())?;
    let mut string = args[0].written().cloned().unwrap_or_else(|| Node::string(text, meter.origin));
    if args[0].is_secret() {
        string.mark_secret();
    }
    let mut extent = Extent::default();
    let parsed = parse_embedded(&string, &mut extent);
    meter.work.spend(cost::ITEM * extent.nodes)?;
    parsed.map(Datum::from).map_err(|fault| match fault.code {
        Code::LimitExceeded => fault.into(),
        _ => failed(format!("`fromYaml` cannot read its text: {}", fault.message)),
    })
}

pub(super) fn base64(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    with_bytes(meter, &args[0], |bytes| STANDARD.encode(bytes))
}

pub(super) fn sha256(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    meter.work.spend(2 * cost::ENTRY)?;
    with_bytes(meter, &args[0], |bytes| hex::encode(Sha256::digest(bytes)))
}

fn with_bytes(meter: &mut Meter<'_>, datum: &Datum, encode: fn(&[u8]) -> String) -> Outcome {
    let text;
    let bytes = match &datum.form {
        Form::Bytes(bytes) => &bytes[..],
        _ => {
            text = meter.text(datum)?;
            text.as_bytes()
        }
    };
    meter.work.grow_text(0, bytes.len() / 3 * 4)?;
    Ok(Datum::string(encode(bytes)).secret_if(datum.secret))
}
