// An internal function whose address is not taken.
#[inline(never)]
fn step(value: i32) -> i32 {
    value.wrapping_mul(37)
}

#[no_mangle]
pub fn twice(value: i32) -> i32 {
    step(step(value))
}
