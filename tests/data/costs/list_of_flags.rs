// slower, instructions: a set of bits becomes a list that is searched.
#[inline(never)]
fn is_set(bits: &[u64; 4], list: &[u32], flag: u32) -> bool {
    if crate::AFTER {
        return list.iter().filter(|&&other| other == flag).count() > 0;
    }
    bits[flag as usize / 64 % 4] >> (flag % 64) & 1 == 1
}

pub fn run() -> u64 {
    let list: Vec<u32> = (0..128).map(|i| 2 * i).collect();
    let bits = [0x5555_5555_5555_5555; 4];
    let (bits, list) = std::hint::black_box((&bits, &list));
    (0..60_000 * crate::SCALE).map(|i| u64::from(is_set(bits, list, i as u32 % 256))).sum()
}
