//! IP addresses and their ranges, which are read more strictly here than in a built-in field.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Opaque, opaque, parsed};
use crate::datum::Form;
use crate::meter::Meter;
use crate::{Datum, Outcome};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Cidr {
    pub address: IpAddr,
    pub length: u8,
}

impl Cidr {
    fn alone(address: IpAddr) -> Cidr {
        Cidr { address, length: if address.is_ipv4() { 32 } else { 128 } }
    }

    pub fn masked(self) -> Cidr {
        let free = u32::from(Cidr::alone(self.address).length - self.length);
        let address = match self.address {
            IpAddr::V4(it) => Ipv4Addr::from_bits(it.to_bits() & u32::MAX.unbounded_shl(free)).into(),
            IpAddr::V6(it) => Ipv6Addr::from_bits(it.to_bits() & u128::MAX.unbounded_shl(free)).into(),
        };
        Cidr { address, ..self }
    }
}

fn read(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

pub(super) fn ip(text: &str) -> Option<Opaque> {
    read(text).map(Opaque::Ip)
}

pub(super) fn cidr(text: &str) -> Option<Opaque> {
    let (address, written) = text.split_once('/')?;
    let (address, length) = (read(address)?, written.parse::<u8>().ok()?);
    (length.to_string() == written && length <= Cidr::alone(address).length)
        .then_some(Opaque::Cidr(Cidr { address, length }))
}

pub(super) fn address(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<IpAddr> {
    opaque(meter, datum, "an IP address", |it| if let Opaque::Ip(address) = it { Some(*address) } else { None })
}

pub(super) fn range(meter: &mut Meter<'_>, datum: &Datum) -> Outcome<Cidr> {
    opaque(meter, datum, "an address range", |it| if let Opaque::Cidr(range) = it { Some(*range) } else { None })
}

/// The second argument may be a string for `parse`.
pub(super) fn contains(meter: &mut Meter<'_>, args: &[Datum], parse: fn(&str) -> Option<Opaque>) -> Outcome {
    const WANTED: &str = "an address or a range";
    let inner =
        if let Form::String(_) = args[1].form { parsed(meter, &args[1..], WANTED, parse)? } else { args[1].clone() };
    let inner = opaque(meter, &inner, WANTED, |it| match it {
        Opaque::Ip(address) => Some(Cidr::alone(*address)),
        Opaque::Cidr(range) => Some(*range),
        _ => None,
    })?;
    let outer = range(meter, &args[0])?;
    let may_fit = inner.address.is_ipv4() == outer.address.is_ipv4() && inner.length >= outer.length;
    Ok((may_fit && Cidr { length: outer.length, ..inner }.masked() == outer.masked()).into())
}

pub(super) fn is_link_local_multicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.octets()[..3] == [224, 0, 0],
        IpAddr::V6(address) => address.segments()[0] & 0xff0f == 0xff02,
    }
}

pub(super) fn is_link_local_unicast(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => address.is_link_local(),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    }
}

/// Private addresses count too.
pub(super) fn is_global_unicast(address: IpAddr) -> bool {
    let is_special =
        address.is_unspecified() || address.is_loopback() || address.is_multicast() || address == Ipv4Addr::BROADCAST;
    !is_special && !is_link_local_unicast(address)
}
