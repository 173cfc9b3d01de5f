//! Exact arithmetic on the digits that floats print as, so that `addf 0.1 0.2` is 0.3.

use num_bigint::BigInt;

use crate::{Error, Result};

/// The decimal places of a quotient.
const PLACES: i64 = 16;

/// `digits` times ten to the power of `exponent`.
pub(super) struct Decimal {
    digits: BigInt,
    exponent: i64,
}

impl Decimal {
    pub fn of(number: f64) -> Result<Self> {
        let read = |text: String| {
            let (mantissa, exponent) = text.split_once('e')?;
            let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i64);
            let digits: i64 = mantissa.replace('.', "").parse().ok()?;
            Some(Self { digits: digits.into(), exponent: exponent.parse::<i64>().ok()? - places })
        };
        read(format!("{number:e}")).ok_or_else(|| Error::failed(format!("{number} is not a finite number")))
    }

    pub fn to_float(&self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().unwrap_or(f64::NAN)
    }

    /// The steps that the next operation may take, which grow with the square of the digits.
    pub fn cost(&self) -> usize {
        let words = (self.digits.bits() / 64 + self.exponent.unsigned_abs() / 19) as usize;
        8 + words + words.saturating_mul(words) / 64
    }

    /// The digits for an exponent that is no greater than its own.
    fn scaled_to(self, exponent: i64) -> BigInt {
        self.digits * BigInt::from(10).pow((self.exponent - exponent) as u32)
    }

    pub fn add(self, other: Self) -> Result<Self> {
        let exponent = self.exponent.min(other.exponent);
        Ok(Self { digits: self.scaled_to(exponent) + other.scaled_to(exponent), exponent })
    }

    pub fn subtract(self, other: Self) -> Result<Self> {
        self.add(Self { digits: -other.digits, ..other })
    }

    pub fn multiply(self, other: Self) -> Result<Self> {
        Ok(Self { digits: self.digits * other.digits, exponent: self.exponent + other.exponent })
    }

    /// A half is rounded away from zero.
    pub fn divide(mut self, other: Self) -> Result<Self> {
        if other.digits == BigInt::ZERO {
            return Err(Error::failed("division by zero"));
        }
        self.exponent += PLACES;
        let exponent = self.exponent.min(other.exponent);
        let doubled: BigInt = self.scaled_to(exponent) * 2 / other.scaled_to(exponent);
        Ok(Self { digits: &doubled - &doubled / 2, exponent: -PLACES })
    }
}
