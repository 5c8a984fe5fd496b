pub struct Guard(pub &'static str);

impl Drop for Guard {
    fn drop(&mut self) {
        println!("dropped {}", self.0);
    }
}

pub fn fail(name: &'static str) {
    let _guard = Guard(name);
    panic!("{name} failed");
}
