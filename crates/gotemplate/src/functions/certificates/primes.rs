//! RSA keys, whose primes take longer to find than all the rest of a render.
//!
//! The libraries sieve, test and assemble. This only has two threads test the candidates, on numbers of a fixed size.

use std::num::NonZeroU32;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use chacha20::ChaCha20Rng;
use crypto_bigint::{BoxedUint, Uint};
use crypto_primes::hazmat::{SetBits, SmallFactorsSieve, random_odd_integer};
use crypto_primes::{Flavor, is_prime};
use dashu_int::UBig;
use dashu_int::monty::MontgomeryRepr;

use super::Outcome;

const EXPONENT: u32 = 65_537;

/// Its modulus has twice as many limbs as each prime.
pub(super) fn rsa_key<const LIMBS: usize>(random: &mut ChaCha20Rng) -> Outcome<rsa::PrivateKey> {
    loop {
        let (p, q) = (prime::<LIMBS>(random)?, prime::<LIMBS>(random)?);
        // One pair in 30,000 does not fit the exponent.
        if let Ok(key) = rsa::PrivateKey::from_p_q(p, q, EXPONENT.into()) {
            return Ok(key);
        }
    }
}

/// The first after a random number, whichever thread is faster, so that one seed always gives one key.
fn prime<const LIMBS: usize>(random: &mut ChaCha20Rng) -> Outcome<BoxedUint> {
    let bits = NonZeroU32::new(Uint::<LIMBS>::BITS).ok_or("a prime needs a size")?;
    loop {
        let start = random_odd_integer::<Uint<LIMBS>, _>(random, bits, SetBits::TwoMsb)?;
        let (candidates, found) = (Mutex::new(SmallFactorsSieve::new(start.get(), bits, false)?), OnceLock::new());
        let search = || {
            let next = || candidates.lock().unwrap_or_else(PoisonError::into_inner).next();
            let mut untested = std::iter::from_fn(|| found.get().is_none().then(next)?);
            untested
                .find(|candidate| may_be_prime(candidate) && is_prime(Flavor::Any, candidate))
                .inspect(|_| _ = found.set(()))
        };
        let first = thread::scope(|scope| {
            let other = thread::Builder::new().spawn_scoped(scope, search);
            search().into_iter().chain(other.ok().and_then(|other| other.join().ok()?)).min()
        });
        if let Some(prime) = first {
            return Ok(prime.into());
        }
    }
}

/// Fermat's test, which nearly every candidate fails. This library runs it in half the time.
fn may_be_prime<const LIMBS: usize>(candidate: &Uint<LIMBS>) -> bool {
    let number = UBig::from_le_bytes(candidate.to_le_bytes().as_ref());
    let ring = MontgomeryRepr::new(number.clone());
    ring.reduce(2u8).pow(&number) == ring.reduce(2u8)
}
