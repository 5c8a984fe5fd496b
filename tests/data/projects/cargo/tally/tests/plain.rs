fn main() {
    assert_eq!(std::env::args().count(), 1);
    assert_eq!(tally::next(1), 2);
}
