/// Adds up the numbers.
///
/// ```
/// assert_eq!(tally::total(&[1, 2]), 3);
/// ```
///
/// ```ignore
/// tally::total(everything);
/// ```
#[inline(never)]
pub fn total(numbers: &[u32]) -> u32 {
    numbers.iter().fold(0, |sum, number| sum.wrapping_add(*number))
}

#[inline(never)]
pub fn next(number: u8) -> u8 {
    number + 1
}

#[inline(never)]
pub fn largest<T: Ord + Copy>(items: &[T]) -> Option<T> {
    items.iter().copied().max()
}

#[cfg(test)]
mod tests {
    #[test]
    #[should_panic(expected = "overflow")]
    fn overflows() {
        super::next(std::hint::black_box(255));
    }

    #[test]
    #[ignore]
    fn takes_a_day() {
        panic!("it must not run");
    }
}
