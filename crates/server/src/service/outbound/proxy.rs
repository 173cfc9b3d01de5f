//! Which proxy a request goes through, by the rules that Helm and kubectl have from Go.
//!
//! ureq has other rules: it takes any of the variables for any URL, knows no ranges in `NO_PROXY`, and connects
//! directly if it cannot read an address.

use std::net::IpAddr;

use ureq::Proxy;
use ureq::http::Uri;

use manifestry_engine::schema::kubernetes::formats::Cidr;

/// The environment variable that names the proxy for `url`, and its value. Nothing if `url` is reached directly.
pub fn setting(url: &Uri) -> Option<(&'static str, String)> {
    setting_among(url, |name| Some(std::env::var_os(name)?.to_string_lossy().into()))
}

fn setting_among(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Option<(&'static str, String)> {
    let first_set = |names: [&'static str; 2]| {
        names.into_iter().find_map(|name| Some((name, variable(name).filter(|value| !value.is_empty())?)))
    };
    let (names, usual_port) = match url.scheme_str() {
        Some("https") => (["HTTPS_PROXY", "https_proxy"], 443),
        _ => (["HTTP_PROXY", "http_proxy"], 80),
    };
    let host = url.host()?.trim_matches(['[', ']']).to_lowercase();
    let address = host.parse().ok().map(|address: IpAddr| address.to_canonical());
    // Through a proxy, loopback would be the proxy's own.
    let is_loopback = host == "localhost" || address.is_some_and(|address| address.is_loopback());
    let target = Target { host, address, port: url.port_u16().unwrap_or(usual_port) };
    let exceptions = first_set(["NO_PROXY", "no_proxy"]).unwrap_or_default().1.to_lowercase();
    first_set(names).filter(|_| !is_loopback && !exceptions.split(',').any(|entry| target.is_named_by(entry.trim())))
}

struct Target {
    host: String,
    address: Option<IpAddr>,
    port: u16,
}

impl Target {
    /// `entry` is one of `NO_PROXY`.
    fn is_named_by(&self, entry: &str) -> bool {
        if let Some(range) = Cidr::parse(entry) {
            return self.address.is_some_and(|address| range.contains(address));
        }
        // The end of a bare IPv6 address is no port.
        let with_port = entry.rsplit_once(':').filter(|(name, _)| name.ends_with(']') || !name.contains(':'));
        let (name, port) = with_port.unwrap_or((entry, ""));
        let is_below = |domain: &str| self.host.strip_suffix(domain).is_some_and(|rest| rest.ends_with('.'));
        let has_host = match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            Ok(address) => self.address == Some(address.to_canonical()),
            Err(_) if self.address.is_some() || name.is_empty() => false,
            Err(_) => match name.strip_prefix("*.").or(name.strip_prefix('.')) {
                Some(domain) => is_below(domain),
                None => self.host == name || is_below(name),
            },
        };
        entry == "*" || has_host && (port.is_empty() || port.parse() == Ok(self.port))
    }
}

/// An error does not repeat the value, which may hold a password.
pub(super) fn parse(variable: &str, value: &str) -> Result<Proxy, String> {
    let (scheme, rest) = value.trim().split_once("://").unwrap_or(("http", value.trim()));
    let scheme = match scheme.to_lowercase().as_str() {
        "http" => Some("http"),
        "https" => Some("https"),
        // With either, Go leaves it to the proxy to look the host up.
        "socks5" | "socks5h" => Some("socks5h"),
        _ => None,
    };
    // A `/` or `?` in a password would make the user's name the host.
    let is_sound = super::parse_url(&format!("http://{rest}"))
        .is_some_and(|url| url.authority().is_some_and(|it| it.as_str().contains('@') == rest.contains('@')));
    scheme.filter(|_| is_sound).and_then(|scheme| Proxy::new(&format!("{scheme}://{rest}")).ok()).ok_or_else(|| {
        format!("{variable} is not a proxy's address; write http://, https:// or socks5:// and then host:port")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(url: &str, variables: &[(&str, &str)]) -> Option<&'static str> {
        let variable = |name: &str| variables.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string());
        setting_among(&url.parse().unwrap(), variable).map(|(name, _)| name)
    }

    #[test]
    fn each_scheme_has_its_own_variable() {
        assert_eq!(chosen("https://a.test", &[("HTTP_PROXY", "p"), ("ALL_PROXY", "p")]), None);
        assert_eq!(chosen("http://a.test", &[("HTTPS_PROXY", "p")]), None);
        assert_eq!(chosen("http://a.test", &[("http_proxy", "p"), ("HTTP_PROXY", "q")]), Some("HTTP_PROXY"));
        assert_eq!(chosen("https://a.test", &[("https_proxy", "p"), ("HTTPS_PROXY", "")]), Some("https_proxy"));
        for own in ["http://localhost:1", "http://127.0.0.2", "http://[::1]"] {
            assert_eq!(chosen(own, &[("HTTP_PROXY", "p")]), None, "{own}");
        }
    }

    #[test]
    fn no_proxy_takes_domains_addresses_ranges_and_ports() {
        for (list, direct, proxied) in [
            ("corp.test", "corp.test", "mycorp.test"),
            ("other.test , CORP.test,", "a.b.Corp.test", "corp.test.example"),
            (".corp.test", "a.corp.test", "corp.test"),
            ("*.corp.test", "a.corp.test", "corp.test"),
            ("corp.test:443", "corp.test", "corp.test:8443"),
            ("192.0.2.0/25", "192.0.2.127:5000", "192.0.2.128"),
            ("192.0.2.1,2.7", "192.0.2.1", "192.0.2.7"),
            ("2001:db8::/48", "[2001:db8::1]", "[2001:db8:1::1]"),
            ("2001:db8::1", "[2001:db8:0::1]:5000", "[2001:db8::2]"),
            ("[2001:db8::1]:5000", "[2001:db8::1]:5000", "[2001:db8::1]"),
        ] {
            let variables = [("HTTPS_PROXY", "p"), ("no_proxy", list)];
            let is_proxied = |host| chosen(&format!("https://{host}"), &variables).is_some();
            assert!(!is_proxied(direct) && is_proxied(proxied), "{list}");
        }
        assert_eq!(chosen("https://192.0.2.1", &[("HTTPS_PROXY", "p"), ("NO_PROXY", "a, *")]), None);
    }

    #[test]
    fn an_address_that_cannot_be_used_is_an_error() {
        for good in ["proxy.test:3128", "HTTP://me:p%40ss@proxy.test/", "socks5://[2001:db8::1]:1080"] {
            assert!(parse("HTTP_PROXY", good).is_ok(), "{good}");
        }
        for bad in ["ftp://proxy.test", "http://", "proxy.test:port", "http://a b", "http://me:12/3@proxy.test", " "] {
            assert!(parse("HTTP_PROXY", bad).is_err(), "{bad}");
        }
    }
}
