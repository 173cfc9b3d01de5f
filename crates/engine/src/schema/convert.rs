//! Giving one value the type of its destination.

use manifestry_value::{Code, Converted, Fault, Findings, Node, Number, Place, Reading, Retyped, Scalar, Style, Value};

/// What a destination takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    String,
    /// A string in a map or list of strings, where null is `""`.
    StringEntry,
    /// Like `StringEntry`, and a list or map becomes JSON.
    TextEntry,
    Integer,
    Number,
    Boolean,
    List,
    Map,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::String | Self::StringEntry | Self::TextEntry => "a string",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::List => "a list",
            Self::Map => "a map",
        }
    }

    /// Whether kubectl reads `node` as this type already.
    pub fn holds(self, node: &Node) -> bool {
        match (self, node.read()) {
            (Self::String | Self::StringEntry | Self::TextEntry, Some(Reading::String(_))) => true,
            (Self::Integer, Some(Reading::Number(number))) => number.is_whole(),
            (Self::Number, Some(Reading::Number(number))) => number.is_finite(),
            (Self::Boolean, Some(Reading::Bool(_))) => true,
            (Self::List, None) => node.as_list().is_some(),
            (Self::Map, None) => node.as_map().is_some(),
            _ => false,
        }
    }

    /// The scalar that `node`, of another type, becomes here.
    fn convert(self, node: &Node) -> Option<Scalar> {
        let (text, style) = match (self, node.read()) {
            (Self::TextEntry, None) => (node.to_json().into(), Style::Quoted),
            (Self::StringEntry | Self::TextEntry, Some(Reading::Null)) => ("".into(), Style::Quoted),
            (Self::String | Self::StringEntry | Self::TextEntry, _) => {
                (node.text().and(node.as_scalar())?.text.clone(), Style::Quoted)
            }
            (Self::Integer | Self::Number, Some(Reading::String(text))) if !has_leading_zero(text) => {
                let number = Number::of_decimal(text).filter(|number| self == Self::Number || number.is_whole())?;
                (number.to_string().into(), Style::Typed)
            }
            (Self::Boolean, Some(Reading::String(text @ ("true" | "false")))) => (text.into(), Style::Typed),
            _ => return None,
        };
        Some(Scalar { text, style, secret: node.holds_secret() })
    }
}

/// `"0440"` could be 440 or 288.
fn has_leading_zero(text: &str) -> bool {
    matches!(text.trim_start_matches(['-', '+']).as_bytes(), [b'0', b'0'..=b'9', ..])
}

/// Fits `node` to the first of `targets` that it has or converts to, and gives the new node if that changes it.
///
/// Null stays where no target converts it. Any other misfit is reported, as is a conversion in strict mode.
pub fn normalize(node: &Node, targets: &[Target], place: &Place<'_>, findings: &mut Findings) -> Option<Node> {
    if targets.iter().any(|target| target.holds(node)) {
        return None;
    }
    let Some((target, scalar)) = targets.iter().find_map(|target| Some((*target, target.convert(node)?))) else {
        if !node.is_null() {
            findings.error(mismatch(node, targets, place));
        }
        return None;
    };
    let change = Retyped { from: node.type_name(), to: target.name(), written: node.shown() };
    if findings.strict {
        let advice = match (target.name(), node.text()) {
            ("a string", Some(_)) => "quote it",
            ("a string", None) => "write it as a string",
            _ => "take its quotes off",
        };
        let message = format!(
            "{} is needed here, and strict normalization does not convert {}; {advice}",
            change.to,
            described(node)
        );
        findings.error(Fault::new(Code::TypeMismatch, message).about(node).path(place));
        return None;
    }
    if node.as_scalar().is_none() {
        warn_within_json(node, place, findings);
    }
    let (origin, secret) = (node.origin.clone(), scalar.secret);
    findings.converted(Converted { change: change.clone(), origin, object: None, path: place.to_string(), secret });
    let mut converted = node.clone();
    converted.value = Value::Scalar(scalar);
    converted.trail_mut().retyped.push(change);
    if node.as_scalar().is_none() {
        let mut parts = Vec::new();
        node.each_position(&mut |part| parts.push(part));
        converted.trail_mut().parts = Some(parts.into());
    }
    Some(converted)
}

/// Nothing types the scalars of a list or map that becomes JSON, so `1.10` loses its text there too.
fn warn_within_json(node: &Node, place: &Place<'_>, findings: &mut Findings) {
    if findings.has_all_warnings() {
        return;
    }
    if let Some(fault) = lost_text(node, place) {
        findings.warn(fault);
    }
    for (index, item) in node.items().iter().enumerate() {
        warn_within_json(item, &place.index(index), findings);
    }
    for (key, value) in node.entries() {
        warn_within_json(value, &place.key(key), findings);
    }
}

pub fn mismatch(node: &Node, targets: &[Target], place: &Place<'_>) -> Fault {
    let needed = targets.iter().map(|target| target.name()).collect::<Vec<_>>().join(" or ");
    let wants_number = targets.iter().any(|target| matches!(target, Target::Integer | Target::Number));
    let advice = match node.read() {
        Some(Reading::String(text)) if wants_number && has_leading_zero(text) && !node.holds_secret() => {
            "; with a leading zero it could be octal or decimal, so take off the quotes for octal, or the zero for decimal"
        }
        _ => "",
    };
    Fault::new(Code::TypeMismatch, format!("{needed} is needed here, not {}{advice}", described(node)))
        .about(node)
        .path(place)
}

/// `the number 1.10`, or `a list`.
fn described(node: &Node) -> String {
    match node.type_name().strip_prefix("a ") {
        Some(noun) if node.as_scalar().is_some() => format!("the {noun} {}", node.shown()),
        _ => node.type_name().to_owned(),
    }
}

/// Reports what is doubtful or impossible about a scalar in an object that nothing gives a type.
pub fn check_untyped(node: &Node, place: &Place<'_>, findings: &mut Findings) {
    if let Some(fault) = lost_text(node, place) {
        findings.doubt(fault);
    } else if matches!(node.read(), Some(Reading::Number(number)) if !number.is_finite()) {
        let message = format!("{} is a number that JSON cannot hold; quote it", node.shown());
        findings.error(Fault::new(Code::TypeMismatch, message).about(node).path(place));
    }
}

/// The doubt about a plain scalar that is not written out as it was written.
fn lost_text(node: &Node, place: &Place<'_>) -> Option<Fault> {
    let scalar = node.as_scalar().filter(|scalar| scalar.style == Style::Plain)?;
    let read_as = match scalar.read() {
        Reading::Bool(flag) => flag.to_string(),
        Reading::Number(number) if number.is_finite() => number.to_string(),
        _ => return None,
    };
    (read_as != scalar.text).then(|| {
        let read_as = if scalar.secret { node.type_name() } else { &read_as };
        let message = format!(
            "nothing gives this field a type, so {} is read as {read_as}; quote it to keep the text",
            node.shown()
        );
        Fault::new(Code::AmbiguousScalar, message).about(node).path(place)
    })
}
