// slower, memory: items are reached through a table of shuffled boxes, where they lay in order.
const COUNT: usize = 1 << 16;

struct Item {
    weight: u64,
    _notes: [u64; 11],
}

#[inline(never)]
fn total(items: &[&Item]) -> u64 {
    items.iter().map(|item| item.weight).sum()
}

pub fn run() -> u64 {
    let new = |weight| Box::new(Item { weight, _notes: [0; 11] });
    let boxes: Vec<Box<Item>> = (0..COUNT as u64).map(|i| new(i % 256)).collect();
    let spread = if crate::AFTER { COUNT } else { 256 };
    let items: Vec<&Item> = (0..COUNT).map(|i| &*boxes[i * 40_503 % spread]).collect();
    (0..30 * crate::SCALE).map(|_| total(std::hint::black_box(&items))).sum()
}
