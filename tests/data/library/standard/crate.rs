//! A crate compiled on its own, without its standard library.

#[no_mangle]
pub fn sum_of_odd_squares(limit: u32) -> u64 {
    let mut squares: Vec<u64> = (0..u64::from(limit)).map(|n| n * n).filter(|n| n % 2 == 1).collect();
    squares.sort_by_key(|n| n % 7);
    squares.iter().rev().sum()
}

#[no_mangle]
pub fn count_letters(limit: u32) -> usize {
    let mut text = String::new();
    for n in 0..limit {
        text.push_str(if n % 2 == 0 { "né " } else { "ja, " });
    }
    let copy = text.clone();
    let pieces: Vec<String> = copy.split(',').map(String::from).collect();
    pieces.len() + std::str::from_utf8(copy.as_bytes()).unwrap().chars().count()
}

#[no_mangle]
pub fn count_groups(limit: u32) -> usize {
    let mut groups: std::collections::HashMap<u32, Vec<Vec<u8>>> = Default::default();
    for n in 0..limit {
        groups.entry(n % 5).or_default().push(n.to_string().as_str().into());
    }
    let shared: std::rc::Rc<[u8]> = groups[&2].concat().into();
    let mut start = [0; 3];
    start.copy_from_slice(&shared[..3]);
    groups.len() + shared.len() + usize::from(start[2])
}

#[no_mangle]
pub fn pick(index: usize) -> u8 {
    vec![1, 2, 3][index]
}
