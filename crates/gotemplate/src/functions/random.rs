//! Random text and numbers.

use base64::prelude::{BASE64_STANDARD, Engine};
use chacha20::ChaCha20Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::{Args, Function, Param};
use crate::meter::Meter;
use crate::{Context, Error, IntType, Outside, Result, Text, Value};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::computes("randAlpha", &[Param::INT], |cx, args| characters(cx, args, u8::is_ascii_alphabetic)),
    Function::computes("randAlphaNum", &[Param::INT], |cx, args| characters(cx, args, u8::is_ascii_alphanumeric)),
    Function::computes("randAscii", &[Param::INT], |cx, args| characters(cx, args, |_| true)),
    Function::computes("randNumeric", &[Param::INT], |cx, args| characters(cx, args, u8::is_ascii_digit)),
    Function::computes("randBytes", &[Param::INT], bytes),
    Function::computes("randInt", &[Param::INT, Param::INT], integer),
    Function::computes("shuffle", &[Param::Text], shuffle),
    Function::computes("uuidv4", &[], uuid),
];

const DRAWS_PER_STEP: usize = 4;

/// Secret text that is made with a secure generator, unless the caller recalls it.
pub(super) fn secret_text(
    cx: &mut Context<'_>,
    args: Args<'_>,
    make: impl FnOnce(&mut ChaCha20Rng, &mut Context<'_>) -> Result<String>,
) -> Result<Value> {
    let (text, mark) = cx.generate(args, true, |cx| Ok(make(&mut generator(cx.outside)?, cx)?.into()))?;
    Ok(Text::from_bytes(text, mark).into())
}

/// Libraries want a generator that cannot fail, so the caller's only gives the seed.
pub(super) fn generator(outside: &mut dyn Outside) -> Result<ChaCha20Rng> {
    let mut seed = [0; 32];
    outside.random(&mut seed).map_err(|reason| Error::safe(format!("there are no random numbers: {reason}")))?;
    Ok(ChaCha20Rng::from_seed(seed))
}

fn pay_for_draws(meter: &mut Meter, count: usize) -> Result<()> {
    meter.room_for(count)?;
    meter.spend(count / DRAWS_PER_STEP)
}

fn characters(cx: &mut Context<'_>, args: Args<'_>, is_wanted: fn(&u8) -> bool) -> Result<Value> {
    let count = usize::try_from(args.int(0)).unwrap_or(0);
    pay_for_draws(&mut cx.meter, count)?;
    let alphabet = Vec::from_iter((b' '..=b'~').filter(is_wanted).map(char::from));
    secret_text(cx, args, |random, _| Ok((0..count).map(|_| alphabet[random.random_range(..alphabet.len())]).collect()))
}

fn bytes(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let count = usize::try_from(args.int(0)).map_err(|_| Error::failed("the count is negative"))?;
    pay_for_draws(&mut cx.meter, count)?;
    secret_text(cx, args, |random, _| {
        let mut bytes = vec![0u8; count];
        random.fill(&mut bytes[..]);
        Ok(BASE64_STANDARD.encode(bytes))
    })
}

fn integer(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (low, high) = (args.int(0), args.int(1));
    if high.checked_sub(low).is_none_or(|width| width <= 0) {
        return Err(Error::failed(format!("{high} must be above {low}, by less than 2^63")));
    }
    let (digits, mark) =
        cx.generate(args, true, |cx| Ok(generator(cx.outside)?.random_range(low..high).to_string().into()))?;
    Ok(Value::Int(recalled(&digits)?, IntType::Int, mark))
}

/// A number that `Context::generate` gave as decimal digits.
pub(super) fn recalled<T: std::str::FromStr>(digits: &[u8]) -> Result<T> {
    String::from_utf8_lossy(digits).parse().map_err(|_| Error::safe("a generated value that was stored is damaged"))
}

fn shuffle(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    pay_for_draws(&mut cx.meter, args.text(0).len())?;
    secret_text(cx, args, |random, _| {
        let mut characters = Vec::from_iter(args.text(0).to_str().chars());
        characters.shuffle(random);
        Ok(String::from_iter(characters))
    })
}

fn uuid(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    secret_text(cx, args, |random, _| Ok(uuid::Builder::from_random_bytes(random.random()).into_uuid().to_string()))
}
