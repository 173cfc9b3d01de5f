//! RSA keys, whose primes take longer to find than all the rest of a render.
//!
//! The libraries sieve, test and assemble. This only has two threads test the candidates.

use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};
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
        let (p, q) = (Search::<LIMBS>::new(random)?, Search::<LIMBS>::new(random)?);
        // Whichever thread is done with its own prime helps the other.
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, || [&q, &p].map(Search::run)).ok();
            [&p, &q].map(Search::run)
        });
        // One pair in 30,000 does not fit the exponent.
        if let Some((p, q)) = p.finish().zip(q.finish())
            && let Ok(key) = rsa::PrivateKey::from_p_q(p, q, EXPONENT.into())
        {
            return Ok(key);
        }
    }
}

/// For the first prime after a random number, whichever thread is faster, so that one seed always gives one key.
struct Search<const LIMBS: usize>(Mutex<(SmallFactorsSieve<Uint<LIMBS>>, Option<Uint<LIMBS>>)>);

impl<const LIMBS: usize> Search<LIMBS> {
    fn new(random: &mut ChaCha20Rng) -> Outcome<Self> {
        let bits = NonZeroU32::new(Uint::<LIMBS>::BITS).ok_or("a prime needs a size")?;
        let start = random_odd_integer::<Uint<LIMBS>, _>(random, bits, SetBits::TwoMsb)?;
        Ok(Self(Mutex::new((SmallFactorsSieve::new(start.get(), bits, false)?, None))))
    }

    fn run(&self) {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut untested = std::iter::from_fn(|| {
            let (candidates, found) = &mut *lock();
            found.is_none().then(|| candidates.next())?
        });
        if let Some(prime) = untested.find(|candidate| may_be_prime(candidate) && is_prime(Flavor::Any, candidate)) {
            let (_, found) = &mut *lock();
            *found = Some(found.map_or(prime, |other| other.min(prime)));
        }
    }

    fn finish(self) -> Option<BoxedUint> {
        self.0.into_inner().ok()?.1.map(BoxedUint::from)
    }
}

/// Fermat's test, which nearly every candidate fails. This library runs it in half the time.
fn may_be_prime<const LIMBS: usize>(candidate: &Uint<LIMBS>) -> bool {
    let number = UBig::from_le_bytes(candidate.to_le_bytes().as_ref());
    let ring = MontgomeryRepr::new(number.clone());
    ring.reduce(2u8).pow(&number) == ring.reduce(2u8)
}
