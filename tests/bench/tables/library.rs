//! Measures the rows of engine/cost/library.c for Rust's standard library.
use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

const ROUNDS: u32 = 10_000;

fn least_seconds(mut work: impl FnMut()) -> f64 {
    let trial = |_| {
        let start = Instant::now();
        (0..ROUNDS).for_each(|_| work());
        start.elapsed().as_secs_f64() / f64::from(ROUNDS)
    };
    (0..9).map(trial).fold(f64::MAX, f64::min)
}

/// A cycle is the time of one addition in a chain of them.
fn show(name: &str, work: impl FnMut()) {
    let mut sum = 1u64;
    let cycle = least_seconds(|| unsafe {
        std::arch::asm!(".rept 100", "add {0}, {0}", ".endr", inout(reg) sum);
    }) / 100.0;
    println!("{name:28} {:8.0}", least_seconds(work) / cycle);
}

fn main() {
    let mut text = String::new();
    let mut write = |arguments: std::fmt::Arguments| {
        text.clear();
        text.write_fmt(arguments).unwrap();
    };
    show("write! a string", || write(format_args!("{}", black_box("a"))));
    show("write! two strings", || write(format_args!("{}{}", black_box("a"), black_box("a"))));
    show("write! an integer", || write(format_args!("{}", black_box(12345))));
    show("write! a double", || write(format_args!("{}", black_box(123.456))));
    show("format! a string", || drop(black_box(format!("{}", black_box("a")))));
    show("clone a String", || drop(black_box(black_box(&text).clone())));
    show("from_utf8", || _ = black_box(std::str::from_utf8(black_box(b"a few short words"))));
    show("parse a double", || drop(black_box(black_box("123.456").parse::<f64>())));
    std::panic::set_hook(Box::new(|_| {}));
    show("panic", || drop(std::panic::catch_unwind(|| panic!("no"))));
}
