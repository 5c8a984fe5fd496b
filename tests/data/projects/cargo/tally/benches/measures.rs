use std::hint::black_box;

fn main() {
    let mut criterion = criterion::Criterion;
    criterion.bench_function("total (1+1)", || tally::total(black_box(&[1; 100])));
    criterion.bench_function("total (1+1)/long", || tally::total(black_box(&[1; 100_000])));
}
