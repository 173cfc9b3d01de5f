//! Input that is valid YAML, and cannot be what its writer meant. Only new input is held to this, never a stored text.

use crate::{Code, Fault, Node, Origin, Style};

const CIPHERTEXT: &str = "ENC[AES256_GCM,";

/// [`find_ciphertext`] for a tree that was read from one text, which is quicker to search.
pub fn refuse_ciphertext(root: &Node) -> Result<(), Fault> {
    let may_have_any = memchr::memmem::find(root.origin.source.text().as_bytes(), CIPHERTEXT.as_bytes()).is_some();
    may_have_any.then(|| find_ciphertext(root)).flatten().map_or(Ok(()), Err)
}

/// The first value that SOPS has encrypted. An object with its own `sops` is for the cluster to decrypt.
pub fn find_ciphertext(node: &Node) -> Option<Fault> {
    if node.text().is_some_and(|text| text.starts_with(CIPHERTEXT)) {
        let message = "this is still encrypted by SOPS; decrypt it on its way in, as with `<(sops -d FILE)`";
        return Some(Fault::new(Code::EncryptedInput, message).at(&node.origin));
    }
    node.children().filter(|it| it.get("sops").is_none() || it.get("apiVersion").is_none()).find_map(find_ciphertext)
}

/// Refuses a line whose indentation has a space that YAML takes for a letter, as text copied from a web page does.
pub fn refuse_false_indentation(root: &Node) -> Result<(), Fault> {
    if root.origin.source.text().is_ascii() {
        return Ok(());
    }
    let mut first = None;
    root.for_each(&mut |node| {
        let mut keys = node.entries().filter(|(key, _)| key.as_str().starts_with(is_false_space));
        let in_key = keys.find_map(|(key, _)| at_start_of(&key.origin));
        // Such a line may also have been read as the rest of a plain scalar above it.
        let plain = node.as_scalar().filter(|it| it.style == Style::Plain && it.text.contains(is_false_space));
        let in_value = || {
            let lines = (node.origin.line..).map_while(|line| Some((line, node.origin.source.line(line)?))).take(2);
            let mut lines =
                lines.filter(|(_, text)| plain.is_some_and(|it| it.text.contains(text.trim_matches([' ', '\t']))));
            lines.find_map(|(line, _)| at_start_of(&Origin { line, ..node.origin.clone() }))
        };
        first = first.take().or(in_key).or_else(|| plain.and_then(|_| in_value()));
    });
    first.map_or(Ok(()), Err)
}

pub(crate) fn is_false_space(char: char) -> bool {
    !char.is_ascii() && char.is_whitespace() || char == '\u{200b}'
}

fn at_start_of(origin: &Origin) -> Option<Fault> {
    let first = origin
        .source
        .line(origin.line)?
        .trim_start_matches([' ', '-'])
        .chars()
        .next()
        .filter(|it| is_false_space(*it))?;
    let name = if first == '\u{a0}' { "a no-break space" } else { "an unusual space" };
    let message = format!(
        "this line is indented with {name} (U+{:04X}), which YAML reads as text; replace it with a space",
        u32::from(first)
    );
    Some(Fault::new(Code::Syntax, message).at(origin))
}

/// Some mistakes read as plain text, so the parser stumbles only a line or two later.
pub fn earlier_cause(at: &Origin) -> Option<String> {
    let is_json = at.source.text().trim_ascii_start().starts_with(['{', '[', '/']);
    (at.line.saturating_sub(2)..=at.line).rev().find_map(|number| {
        let line = at.source.line(number)?.trim_ascii_start();
        let cause = if line.starts_with('\u{a0}') || line.contains(":\u{a0}") || line.starts_with("-\u{a0}") {
            "a no-break space (U+00A0); replace it with a space"
        } else if is_json && (line.starts_with("//") || line.starts_with("/*")) {
            "a comment that neither JSON nor YAML allows; remove it, or start it with `#`"
        } else {
            return None;
        };
        Some(format!("; {} has {cause}", Origin { line: number, ..at.clone() }))
    })
}
