use std::hint::black_box;

#[test]
fn reads_a_file() {
    let text = std::fs::read_to_string("data/numbers.txt").unwrap();
    let numbers: Vec<u32> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!(tally::total(&numbers), 6);
    assert_eq!(tally::largest(&numbers), Some(3));
}

#[test]
fn sums_on_a_thread() {
    let worker = std::thread::spawn(|| tally::total(black_box(&[1; 100_000])));
    assert_eq!(worker.join().unwrap(), 100_000);
}

#[test]
fn is_configured() {
    assert!(cfg!(configured) && cfg!(debug_assertions));
    assert_eq!(std::env::var("TALLY_UNIT").unwrap(), "apples");
    assert_eq!(std::env::var("CARGO_PKG_NAME").unwrap(), "tally");
}
