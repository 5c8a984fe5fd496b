pub fn tax(cents: u64) -> u64 {
    cents * 19 / 100
}

pub fn double(cents: u64) -> u64 {
    cents * 2
}

/// The same code as `double`, so the compiler merges the two.
pub fn twice(cents: u64) -> u64 {
    cents << 1
}

#[inline(never)]
pub fn total(prices: &[u64]) -> u64 {
    prices.iter().sum()
}

#[test]
fn adds_up() {
    assert_eq!(total(&[1, 2]), 3);
}
