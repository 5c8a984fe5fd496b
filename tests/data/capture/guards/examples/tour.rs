fn main() {
    let _guard = guards::Guard("outer");
    if std::panic::catch_unwind(|| guards::fail("inner")).is_err() {
        println!("caught");
    }
    let count = std::env::args().count();
    assert!(count == 9, "last");
}
