use std::collections::HashMap;

fn main() {
    let mut prices: HashMap<String, Vec<u64>> = HashMap::new();
    for n in 0..50 {
        prices.entry(format!("shop {}", n % 4)).or_default().push(n * 25);
    }
    let mut names: Vec<&String> = prices.keys().collect();
    names.sort();
    for name in names {
        println!("{name:>8}: {:.2}", money::total(&prices[name]) as f64 / 100.0);
    }
    if let Some(name) = std::env::args().nth(1) {
        println!("{:?}", prices.get(&name).expect("no such shop"));
    }
}
