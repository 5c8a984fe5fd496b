fn main() {
    let numbers = [derive::dozen!(), env!("THREE").parse().unwrap()];
    println!("{}", tally::total(&numbers));
}
