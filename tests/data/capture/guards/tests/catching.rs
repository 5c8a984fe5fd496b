#[test]
#[should_panic(expected = "one failed")]
fn expects_a_panic() {
    guards::fail("one");
}

#[test]
fn resumes_a_panic() {
    let outer = std::panic::catch_unwind(|| {
        let payload = std::panic::catch_unwind(|| guards::fail("two")).unwrap_err();
        std::panic::resume_unwind(payload);
    });
    assert_eq!(outer.unwrap_err().downcast_ref::<String>().unwrap(), "two failed");
}

#[test]
fn runs_after_the_others() {}
