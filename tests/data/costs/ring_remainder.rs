// slower, latency: a position in a ring wraps by a remainder, where it was masked.
#[inline(never)]
fn advance(ring: &[u8], steps: u64) -> u64 {
    let length = ring.len();
    let (mut at, mut total) = (0, 0);
    for _ in 0..steps {
        at = if crate::AFTER { (at + 7) % length } else { (at + 7) & (length - 1) };
        total += u64::from(ring[at]);
    }
    total
}

pub fn run() -> u64 {
    let ring: Vec<u8> = (0..=255).collect();
    advance(std::hint::black_box(&ring), std::hint::black_box(600_000 * crate::SCALE))
}
