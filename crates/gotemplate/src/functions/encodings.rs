//! Base64 and base32. For text that is neither, Helm gives Go's complaint as the result, with the place of the fault.

use base64::alphabet::STANDARD;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::{BASE64_STANDARD, Engine};

use super::Param::Text as Str;
use super::{Args, Function};
use crate::{Context, Mark, Result, Text, Value};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::computes("b64enc", &[Str], to_base64),
    Function::computes("b64dec", &[Str], |cx, args| decode(cx, args, "base64", from_base64)),
    Function::computes("b32enc", &[Str], to_base32),
    Function::computes("b32dec", &[Str], |cx, args| decode(cx, args, "base32", from_base32)),
];

const BASE32: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

/// The bytes, or where the fault is.
type Decoded = std::result::Result<Vec<u8>, usize>;

fn to_base64(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let encoded = BASE64_STANDARD.encode(args.text(0).bytes());
    if args.text(0).holds_generated() {
        cx.marks.wrap(&encoded, args.text(0).clone());
    }
    Ok(encoded.into())
}

fn decode(cx: &mut Context<'_>, args: Args<'_>, name: &str, read: fn(&[u8]) -> Decoded) -> Result<Value> {
    cx.meter.rewrite(args.text(0).len())?;
    Ok(match read(args.text(0).bytes()) {
        Ok(bytes) => Text::from_bytes(bytes, Mark::NONE).into(),
        Err(at) => format!("illegal {name} data at input byte {at}").into(),
    })
}

/// Line breaks are ignored.
fn signs(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    text.iter().copied().enumerate().filter(|(_, byte)| !matches!(byte, b'\r' | b'\n'))
}

pub(super) fn from_base64(text: &[u8]) -> Decoded {
    const AS_GO: GeneralPurpose =
        GeneralPurpose::new(&STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));
    AS_GO.decode(Vec::from_iter(signs(text).map(|(_, byte)| byte))).map_err(|_| fault_in_base64(text))
}

fn fault_in_base64(text: &[u8]) -> usize {
    let is_digit = |(_, byte): &(usize, u8)| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let digits = signs(text).take_while(is_digit).count();
    match (digits % 4, &Vec::from_iter(signs(text).skip(digits).take(3))[..]) {
        (in_group, []) => text.len() - in_group,
        (2, [(_, b'=')]) => text.len(),
        (2, [(_, b'='), (_, b'='), (after, _)]) | (3, [(_, b'='), (after, _), ..]) => *after,
        (2, [(_, b'='), (next, _), ..]) => next - 1,
        (_, [(at, _), ..]) => *at,
    }
}

fn to_base32(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    cx.meter.rewrite(args.text(0).len())?;
    let group = |bytes: &[u8]| {
        let bits = bytes.iter().fold(0, |bits, byte| bits << 8 | u64::from(*byte)) << (8 * (5 - bytes.len()));
        let digits = (8 * bytes.len()).div_ceil(5);
        (0..8).map(move |index| if index < digits { BASE32[(bits >> (35 - 5 * index)) as usize % 32] } else { b'=' })
    };
    Ok(Text::from_bytes(args.text(0).bytes().chunks(5).flat_map(group).collect(), Mark::NONE).into())
}

fn from_base32(text: &[u8]) -> Decoded {
    let text = Vec::from_iter(signs(text).map(|(_, byte)| byte));
    let digits =
        Vec::from_iter(text.iter().map_while(|byte| Some(BASE32.iter().position(|digit| digit == byte)? as u8)));
    let (end, in_group, rest) = (digits.len(), digits.len() % 8, &text[digits.len()..]);
    match rest {
        [] if in_group == 0 => {}
        [] => return Err(end - in_group),
        // What follows the padding goes unseen, if it is short.
        [b'=', ..] if in_group >= 2 && rest.len() <= 8 => {
            let padding = rest.get(..8 - in_group).ok_or(text.len())?;
            if let Some(at) = padding.iter().position(|byte| *byte != b'=') {
                return Err(end + at - 1);
            } else if in_group % 3 == 0 {
                return Err(end);
            }
        }
        _ => return Err(end),
    }
    let group = |digits: &[u8]| {
        let bits = digits.iter().fold(0, |bits, digit| bits << 5 | u64::from(*digit)) << (64 - 5 * digits.len());
        bits.to_be_bytes().into_iter().take(5 * digits.len() / 8)
    };
    Ok(digits.chunks(8).flat_map(group).collect())
}
