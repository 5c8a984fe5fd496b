// slower, library: a table is cloned for each look-up, to please the borrow checker.
#[inline(never)]
fn look_up(table: &Vec<u32>, key: usize) -> u32 {
    if crate::AFTER {
        return std::hint::black_box(table.clone())[key % 512];
    }
    table[key % 512]
}

pub fn run() -> u64 {
    let table: Vec<u32> = (0..512).collect();
    (0..100_000 * crate::SCALE as usize).map(|key| u64::from(look_up(&table, key))).sum()
}
