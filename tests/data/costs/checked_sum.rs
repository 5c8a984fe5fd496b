// same: a sum is checked for overflow, beside a generator that sets the pace.
#[inline(never)]
fn sum_of_draws(count: u64) -> u64 {
    let (mut state, mut sum) = (1u64, 0u64);
    for _ in 0..count {
        state = (state ^ state >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        state = (state ^ state >> 32).wrapping_mul(0x94d0_49bb_1331_11eb);
        let draw = state >> 48;
        sum = if crate::AFTER { sum.checked_add(draw).unwrap() } else { sum.wrapping_add(draw) };
    }
    sum
}

pub fn run() -> u64 {
    sum_of_draws(std::hint::black_box(400_000 * crate::SCALE))
}
