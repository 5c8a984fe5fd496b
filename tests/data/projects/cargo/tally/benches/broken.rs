fn main() {
    absent::measure(|| tally::next(1));
}
