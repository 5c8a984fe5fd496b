use std::ffi::{c_char, c_void};

extern "C" {
    fn dlopen(path: *const c_char, flags: i32) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> Option<extern "C" fn(u32) -> u32>;
}

#[test]
fn starts_the_tool() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_tool")).output().unwrap();
    assert_eq!(output.stdout, b"15\n");
}

#[test]
fn loads_the_plugin() {
    let library = unsafe { dlopen(c"libplugin.so".as_ptr(), 2) };
    assert!(!library.is_null());
    let double = unsafe { dlsym(library, c"plugin_double".as_ptr()) }.unwrap();
    assert_eq!(double(4), 8);
}
