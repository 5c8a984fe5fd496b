fn main() {
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rustc-env=THREE={}", tally::next(2));
}
