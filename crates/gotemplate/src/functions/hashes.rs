//! Checksums, password hashes and AES.

use aes::Aes256;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use base64::prelude::{BASE64_STANDARD, Engine};
use cbc::cipher::block_padding::{NoPadding, Pkcs7};
use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};
use hmac::{Hmac, KeyInit, Mac};
use rand::RngExt;
use sha2::{Digest, Sha256, Sha512};

use super::Param::{Int, Text as Str};
use super::random::secret_text;
use super::{Args, Function};
use crate::{Context, Error, IntType, Mark, Result, Text, Value};

pub(super) static FUNCTIONS: &[Function] = &[
    Function::digests("sha1sum", &[Str], checksum::<sha1::Sha1>),
    Function::digests("sha256sum", &[Str], checksum::<Sha256>),
    Function::digests("sha512sum", &[Str], checksum::<Sha512>),
    Function::digests("adler32sum", &[Str], adler32),
    Function::computes("bcrypt", &[Str], |cx, args| bcrypt(cx, args, "", args.text(0))),
    Function::computes("htpasswd", &[Str, Str], htpasswd),
    Function::computes("derivePassword", &[Int(IntType::Uint32), Str, Str, Str, Str], derive_password),
    Function::computes("encryptAES", &[Str, Str], encrypt),
    Function::computes("decryptAES", &[Str, Str], decrypt),
];

// In the meter's hundredths of an RSA key.
const BCRYPT_WORK: usize = 50;
const SCRYPT_WORK: usize = 100;
/// What a slow hash gives in a rehearsal.
const STAND_IN: &str = "hash";

fn checksum<D: Digest>(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let (text, sum) = (args.text(0), hex::encode(D::digest(args.text(0).bytes())));
    // That of one line may be a password. That of a file is none, and shows nothing of the file.
    if text.holds_generated() && text.bytes().trim_ascii().contains(&b'\n') {
        cx.marks.wrap(&sum, "".into());
    }
    Ok(sum.into())
}

fn adler32(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let mut sum = simd_adler32::Adler32::new();
    sum.write(args.text(0).bytes());
    Ok(sum.finish().to_string().into())
}

/// Helm gives its complaints about these arguments as the result, and goes on.
fn bcrypt(cx: &mut Context<'_>, args: Args<'_>, prefix: &str, password: &Text) -> Result<Value> {
    if password.len() > 72 {
        return Ok(
            format!("{prefix}failed to encrypt string with bcrypt: bcrypt: password length exceeds 72 bytes").into()
        );
    }
    secret_text(cx, args, |random, cx| {
        if !cx.spend_on_keys(BCRYPT_WORK)? {
            return Ok(format!("{prefix}{STAND_IN}"));
        }
        let hash = bcrypt::hash_with_salt(password.bytes(), 10, random.random());
        Ok(prefix.to_owned()
            + &hash.map_err(|error| Error::failed(error.to_string()))?.format_for_version(bcrypt::Version::TwoA))
    })
}

fn htpasswd(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    match args.text(0).to_str() {
        user if user.contains(':') => Ok(format!("invalid username: {user}").into()),
        user => bcrypt(cx, args, &format!("{user}:"), args.text(1)),
    }
}

/// The Master Password algorithm, whose specification gives the scope, the shapes and the classes.
fn derive_password(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    let shapes = Vec::from_iter(password_shapes(&args.text(1).to_str()).split_ascii_whitespace());
    if shapes.is_empty() {
        return Ok(format!("cannot find password template {}", args.text(1).to_str()).into());
    }
    if !cx.spend_on_keys(SCRYPT_WORK)? {
        return Ok(STAND_IN.into());
    }
    let scoped =
        |name: &Text| [b"com.lyndir.masterpassword", &(name.len() as u32).to_be_bytes()[..], name.bytes()].concat();
    let (mut key, cost) = ([0; 64], scrypt::Params::new(15, 8, 2).expect("these costs are valid"));
    scrypt::scrypt(args.text(2).bytes(), &scoped(args.text(3)), &cost, &mut key).expect("this length is valid");
    let site = Hmac::<Sha256>::new(&key.into()).chain_update(scoped(args.text(4)));
    let seed = site.chain_update((args.int(0) as u32).to_be_bytes()).finalize().into_bytes();
    let shape = shapes[usize::from(seed[0]) % shapes.len()];
    let pick = |(class, byte): (&[u8], &u8)| char::from(class[usize::from(*byte) % class.len()]);
    Ok(String::from_iter(shape.chars().map(character_class).zip(&seed[1..]).map(pick)).into())
}

fn password_shapes(kind: &str) -> &'static str {
    match kind {
        "maximum" => "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
        "long" => {
            "CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno CvccnoCvcvCvcv CvccCvcvnoCvcv CvccCvcvCvcvno CvcvnoCvccCvcv
             CvcvCvccnoCvcv CvcvCvccCvcvno CvcvnoCvcvCvcc CvcvCvcvnoCvcc CvcvCvcvCvccno CvccnoCvccCvcv CvccCvccnoCvcv
             CvccCvccCvcvno CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno CvccnoCvcvCvcc CvccCvcvnoCvcc CvccCvcvCvccno"
        }
        "medium" => "CvcnoCvc CvcCvcno",
        "short" => "Cvcn",
        "basic" => "aaanaaan aannaaan aaannaaa",
        "pin" => "nnnn",
        _ => "",
    }
}

fn character_class(letter: char) -> &'static [u8] {
    const ALL: &[u8] = b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()";
    match letter {
        'v' => &ALL[5..10],
        'C' => &ALL[10..31],
        'c' => &ALL[31..52],
        'a' => &ALL[..52],
        'n' => &ALL[52..62],
        'o' => b"@&%?,=[]_:-+*$#!'^~;()/.",
        _ => ALL,
    }
}

/// The password itself, cut or filled with zeros.
fn aes_key(password: &Text) -> [u8; 32] {
    std::array::from_fn(|index| password.bytes().get(index).copied().unwrap_or(0))
}

fn encrypt(cx: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    if args.text(1).is_empty() {
        return Ok("".into());
    }
    secret_text(cx, args, |random, _| {
        let start: [u8; 16] = random.random();
        let cipher = cbc::Encryptor::<Aes256>::new(&aes_key(args.text(0)).into(), &start.into());
        Ok(BASE64_STANDARD.encode([&start[..], &cipher.encrypt_padded_vec::<Pkcs7>(args.text(1).bytes())].concat()))
    })
}

fn decrypt(_: &mut Context<'_>, args: Args<'_>) -> Result<Value> {
    if args.text(1).is_empty() {
        return Ok("".into());
    }
    let bytes = decode_base64(args.text(1).bytes()).ok_or_else(|| Error::failed("the encrypted text is not base64"))?;
    let plain = bytes.split_first_chunk::<16>().and_then(|(start, blocks)| {
        let cipher = cbc::Decryptor::<Aes256>::new(&aes_key(args.text(0)).into(), start.into());
        let mut plain = cipher.decrypt_padded_vec::<NoPadding>(blocks).ok()?;
        // Helm believes the last byte, and does not look at the rest of the padding.
        plain.truncate(plain.len().checked_sub(usize::from(*plain.last()?))?);
        Some(plain)
    });
    let plain = plain.ok_or_else(|| Error::failed("the text was not encrypted with this password, or is cut short"))?;
    Ok(Text::from_bytes(plain, Mark::NONE).into())
}

/// As Go does, it passes over line breaks, and over bits that the last character has to spare.
pub(super) fn decode_base64(text: &[u8]) -> Option<Vec<u8>> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true));
    LENIENT.decode(Vec::from_iter(text.iter().copied().filter(|byte| !b"\r\n".contains(byte)))).ok()
}
