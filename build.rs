//! Leaves the loader less to do, for the feature `fast-start`.

fn main() {
    let setting = |name| std::env::var(name).unwrap_or_default();
    let is_dynamic_glibc = setting("CARGO_CFG_TARGET_OS") == "linux"
        && setting("CARGO_CFG_TARGET_ENV") == "gnu"
        && !setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if cfg!(feature = "fast-start") && is_dynamic_glibc {
        // Otherwise the loader rewrites some 45,000 pointers at every start, which is a fifth of a small render.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // The unwinder, which would otherwise be one more library to load.
        println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-l:libgcc_eh.a,--pop-state");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
