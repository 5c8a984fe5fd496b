#![feature(test)]
extern crate test;

#[bench]
fn sums(bencher: &mut test::Bencher) {
    bencher.iter(|| tally::total(test::black_box(&[1; 1000])));
}
