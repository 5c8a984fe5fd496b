#[no_mangle]
pub extern "C" fn plugin_double(number: u32) -> u32 {
    number * 2
}
