//! The libraries that an API server adds to CEL, and its optionals.

mod lists;
mod network;
mod numbers;
mod text;
mod url;

use std::cmp::Ordering;
use std::net::IpAddr;
use std::sync::Arc;

use self::network::Cidr;
use self::numbers::Quantity;
use self::url::Url;
use super::{Function, compare, global, method, pattern, strings};
use crate::datum::Form;
use crate::meter::{Meter, needed};
use crate::{Datum, Outcome, cost, failed};
use manifestry_value::{Text, Version};

/// A value of one of the libraries' own types.
#[derive(Debug, PartialEq)]
pub(crate) enum Opaque {
    Url(Url),
    Quantity(Quantity),
    Ip(IpAddr),
    Cidr(Cidr),
    Format(Text),
    Semver(Version),
}

pub(crate) static SORT_BY_KEYS: Function = global("sortBy", 1, lists::sort_by_keys);

macro_rules! format_named {
    ($name:literal) => {
        global(concat!("format.", $name), 0, |_, _| Ok(Opaque::Format($name.into()).into()))
    };
}

/// It is searched before the functions that both dialects have.
pub(super) static LIBRARY: &[Function] = &[
    global("optional.of", 1, |_, a| Datum::list(a.to_vec()).map(|_| Datum::optional(Some(a[0].clone())))),
    global("optional.ofNonZeroValue", 1, of_non_zero),
    global("optional.none", 0, |_, _| Ok(Datum::optional(None))),
    global("optional.unwrap", 1, lists::unwrap),
    method("unwrapOpt", 0..=0, lists::unwrap),
    method("hasValue", 0..=0, |_, a| Ok(Datum::from(a[0].unwrapped()?.is_some()).secret_if(a[0].secret))),
    method("value", 0..=0, |_, a| a[0].unwrapped()?.ok_or_else(|| failed("this optional has no value"))),
    // Lists and sets.
    method("isSorted", 0..=0, lists::is_sorted),
    method("sum", 0..=0, lists::sum),
    method("min", 0..=0, |m, a| lists::extreme(m, a, Ordering::Less)),
    method("max", 0..=0, |m, a| lists::extreme(m, a, Ordering::Greater)),
    method(
        "indexOf",
        1..=1,
        |m, a| if a[0].is_list() { lists::index_of(m, a, false) } else { strings::index_of(m, a) },
    ),
    method("lastIndexOf", 1..=1, |m, a| {
        if a[0].is_list() { lists::index_of(m, a, true) } else { strings::last_index_of(m, a) }
    }),
    method("reverse", 0..=0, lists::reverse),
    method("first", 0..=0, |m, a| Ok(Datum::optional(lists::items(m, &a[0])?.into_iter().next()))),
    method("last", 0..=0, |m, a| Ok(Datum::optional(lists::items(m, &a[0])?.pop()))),
    method("slice", 2..=2, lists::slice),
    method("flatten", 0..=1, lists::flatten),
    method("distinct", 0..=0, lists::distinct),
    method("sort", 0..=0, lists::sort),
    global("lists.range", 1, lists::range),
    global("sets.contains", 2, |m, a| lists::relate(m, a, compare::contains_all)),
    global("sets.equivalent", 2, |m, a| lists::relate(m, a, lists::equivalent)),
    global("sets.intersects", 2, |m, a| lists::relate(m, a, lists::intersect)),
    // Text.
    method("format", 1..=1, text::format),
    method("find", 1..=1, |m, a| Ok(find(m, a, 1)?.pop().unwrap_or(Datum::string("")))),
    method("findAll", 1..=2, find_all),
    // URLs.
    global("url", 1, |m, a| parsed(m, a, "a URL", url::parse)),
    global("isURL", 1, |m, a| parses(m, a, url::parse)),
    method("getScheme", 0..=0, |m, a| url::part(m, a, |url| url.scheme.clone())),
    method("getHost", 0..=0, |m, a| url::part(m, a, |url| url.host.clone())),
    method("getHostname", 0..=0, |m, a| url::part(m, a, |url| url.host_and_port().0)),
    method("getPort", 0..=0, |m, a| url::part(m, a, |url| url.host_and_port().1)),
    method("getEscapedPath", 0..=0, |m, a| url::part(m, a, Url::escaped_path)),
    method("getQuery", 0..=0, url::query),
    // Quantities and versions.
    global("quantity", 1, |m, a| numbers::quantity(m, a)?.map(Datum::from).ok_or_else(|| needed("a quantity", &a[0]))),
    global("isQuantity", 1, |m, a| Ok(numbers::quantity(m, a)?.is_some().into())),
    method("isInteger", 0..=0, |m, a| Ok(numbers::integer(m, a)?.is_some().into())),
    method("asInteger", 0..=0, |m, a| {
        numbers::integer(m, a)?.map(int).ok_or_else(|| failed("the quantity is no integer"))
    }),
    method("asApproximateFloat", 0..=0, numbers::float),
    global("sign", 1, numbers::sign),
    method("add", 1..=1, |m, a| numbers::calculate(m, a, i128::saturating_add)),
    method("sub", 1..=1, |m, a| numbers::calculate(m, a, i128::saturating_sub)),
    method("isGreaterThan", 1..=1, |m, a| Ok(numbers::compare(m, a)?.is_gt().into())),
    method("isLessThan", 1..=1, |m, a| Ok(numbers::compare(m, a)?.is_lt().into())),
    method("compareTo", 1..=1, |m, a| Ok(int(numbers::compare(m, a)? as i64))),
    Function {
        arity: 1..=2,
        ..global("semver", 1, |m, a| {
            numbers::semver(m, a)?.map(Datum::from).ok_or_else(|| needed("a semantic version", &a[0]))
        })
    },
    Function { arity: 1..=2, ..global("isSemver", 1, |m, a| Ok(numbers::semver(m, a)?.is_some().into())) },
    method("major", 0..=0, |m, a| numbers::part(m, a, Version::major)),
    method("minor", 0..=0, |m, a| numbers::part(m, a, Version::minor)),
    method("patch", 0..=0, |m, a| numbers::part(m, a, Version::patch)),
    // Addresses.
    global("ip", 1, |m, a| parsed(m, a, "an IP address", network::ip)),
    global("isIP", 1, |m, a| parses(m, a, network::ip)),
    global("ip.isCanonical", 1, |m, a| {
        Ok((parsed(m, a, "an IP address", network::ip)?.form.text() == a[0].form.text()).into())
    }),
    method("family", 0..=0, |m, a| Ok(int(if network::address(m, &a[0])?.is_ipv4() { 4 } else { 6 }))),
    method("isUnspecified", 0..=0, |m, a| Ok(network::address(m, &a[0])?.is_unspecified().into())),
    method("isLoopback", 0..=0, |m, a| Ok(network::address(m, &a[0])?.is_loopback().into())),
    method("isLinkLocalMulticast", 0..=0, |m, a| {
        Ok(network::is_link_local_multicast(network::address(m, &a[0])?).into())
    }),
    method("isLinkLocalUnicast", 0..=0, |m, a| Ok(network::is_link_local_unicast(network::address(m, &a[0])?).into())),
    method("isGlobalUnicast", 0..=0, |m, a| Ok(network::is_global_unicast(network::address(m, &a[0])?).into())),
    global("cidr", 1, |m, a| parsed(m, a, "an address range", network::cidr)),
    global("isCIDR", 1, |m, a| parses(m, a, network::cidr)),
    method("containsIP", 1..=1, |m, a| network::contains(m, a, network::ip)),
    method("containsCIDR", 1..=1, |m, a| network::contains(m, a, network::cidr)),
    method("ip", 0..=0, |m, a| Ok(Opaque::Ip(network::range(m, &a[0])?.address).into())),
    method("masked", 0..=0, |m, a| Ok(Opaque::Cidr(network::range(m, &a[0])?.masked()).into())),
    method("prefixLength", 0..=0, |m, a| Ok(int(network::range(m, &a[0])?.length.into()))),
    // Formats.
    global("format.named", 1, format_by_name),
    format_named!("dns1123Label"),
    format_named!("dns1123Subdomain"),
    format_named!("dns1035Label"),
    format_named!("qualifiedName"),
    format_named!("dns1123LabelPrefix"),
    format_named!("dns1123SubdomainPrefix"),
    format_named!("dns1035LabelPrefix"),
    format_named!("labelValue"),
    format_named!("uri"),
    format_named!("uuid"),
    format_named!("byte"),
    format_named!("date"),
    format_named!("datetime"),
    method("validate", 1..=1, validate),
];

impl Opaque {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Url(_) => "kubernetes.URL",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Semver(_) => "kubernetes.Semver",
        }
    }

    /// What `string()` gives.
    pub fn text(&self) -> Option<String> {
        match self {
            Self::Ip(address) => Some(address.to_string()),
            Self::Cidr(Cidr { address, length }) => Some(format!("{address}/{length}")),
            _ => None,
        }
    }
}

impl From<Opaque> for Datum {
    fn from(opaque: Opaque) -> Self {
        Form::Opaque(Arc::new(opaque)).into()
    }
}

fn int(number: i64) -> Datum {
    Form::Int(number).into()
}

/// The part of a value that `take` finds in it, if it is of the type that `name` describes.
fn opaque<T>(meter: &mut Meter<'_>, datum: &Datum, name: &str, take: impl FnOnce(&Opaque) -> Option<T>) -> Outcome<T> {
    let found = if let Form::Opaque(opaque) = meter.read(datum)? { take(&opaque) } else { None };
    found.ok_or_else(|| needed(name, datum))
}

fn parsed(meter: &mut Meter<'_>, args: &[Datum], name: &str, parse: fn(&str) -> Option<Opaque>) -> Outcome {
    meter.work.spend(cost::TRAIL)?;
    parse(&meter.string(&args[0])?).map(Datum::from).ok_or_else(|| needed(name, &args[0]))
}

fn parses(meter: &mut Meter<'_>, args: &[Datum], parse: fn(&str) -> Option<Opaque>) -> Outcome {
    meter.work.spend(cost::TRAIL)?;
    Ok(parse(&meter.string(&args[0])?).is_some().into())
}

/// What is absent is an error, unless a `?` here or before it has made the result an optional.
pub(super) fn index(meter: &mut Meter<'_>, collection: &Datum, key: &Datum, optional: bool) -> Outcome {
    let found = match collection.form {
        Form::Optional(_) => {
            return collection.unwrapped()?.map_or(Ok(collection.clone()), |it| index(meter, &it, key, true));
        }
        Form::Map(_) => collection.get(&meter.key(key)?),
        Form::List(_) => usize::try_from(meter.int(key)?).ok().and_then(|index| collection.value_at(index)),
        _ if optional => None,
        _ => return Err(failed(format!("{} cannot be looked up in {}", key.described(), collection.described()))),
    };
    let found = match found {
        found if optional => Datum::optional(found),
        Some(found) => found,
        None => return Err(failed(format!("there is nothing at {} in {}", key.described(), collection.described()))),
    };
    Ok(found.secret_if(collection.secret))
}

fn of_non_zero(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    meter.look_at(&args[0]);
    Datum::list(args.to_vec())?;
    Ok(Datum::optional((!super::is_empty(meter, &args[0])?).then(|| args[0].clone())))
}

fn find(meter: &mut Meter<'_>, args: &[Datum], most: usize) -> Outcome<Vec<Datum>> {
    pattern::compile(&meter.string(&args[1])?, meter.work)?.map_err(failed)?.find(meter, &args[0], most)
}

fn find_all(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let most = strings::most(meter, args.get(2))?;
    Datum::list(find(meter, args, most)?)
}

fn format_by_name(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let name = meter.string(&args[0])?;
    Ok(Datum::optional(meter.work.host.and_then(|host| (host.format)(&name)).map(|_| Opaque::Format(name).into())))
}

/// No value if the text has the format, and else a list of reasons.
fn validate(meter: &mut Meter<'_>, args: &[Datum]) -> Outcome {
    let name =
        opaque(
            meter,
            &args[0],
            "a format",
            |it| if let Opaque::Format(name) = it { Some(name.clone()) } else { None },
        )?;
    let text = meter.string(&args[1])?;
    let fits = meter.work.host.and_then(|host| (host.format)(&name)).is_some_and(|fits| fits(&text));
    Ok(Datum::optional((!fits).then(|| Datum::items(vec![Datum::string(format!("it is not a valid {name}"))], false))))
}
