//! Takes the options of the real criterion, which has sixty dependencies.

pub struct Criterion;

impl Criterion {
    #[inline(never)]
    pub fn bench_function<T>(&mut self, name: &str, work: impl Fn() -> T) {
        let arguments: Vec<String> = std::env::args().skip(1).collect();
        let escaped = name.replace('(', r"\(").replace('+', r"\+").replace(')', r"\)");
        if arguments.iter().any(|word| word == "--list") {
            println!("{name}: benchmark");
        } else if arguments.is_empty() || arguments == [format!("^{escaped}$")] {
            std::hint::black_box(work());
        }
    }
}
