//! Links the binary at a fixed address, for the feature `fast-start`.

fn main() {
    let setting = |name| std::env::var(name).unwrap_or_default();
    let is_dynamic_glibc = setting("CARGO_CFG_TARGET_OS") == "linux"
        && setting("CARGO_CFG_TARGET_ENV") == "gnu"
        && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    // Otherwise the loader rewrites some 45,000 pointers at every start, which is a fifth of a small render.
    if cfg!(feature = "fast-start") && is_dynamic_glibc {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
