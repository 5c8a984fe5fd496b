// shapes.rs: a struct in a vector, a slice and a box, and closures.
#![no_main]

struct Item {
    value: i32,
    weight: u16,
}

struct Shelf {
    items: Vec<Item>,
    extra: Option<Box<Item>>,
}

fn use_shelf(shelf: &mut Shelf) -> i32 {
    shelf.items[0].weight += 1;
    shelf.items[1].value + shelf.extra.as_ref().map_or(0, |item| item.value)
}

fn use_slice(items: &[Item]) -> i32 {
    items[items.len() - 1].value
}

fn use_closure<F: Fn(i32) -> i32>(function: &F, x: i32) -> i32 {
    function(x)
}

fn item(value: i32) -> Item {
    Item { value, weight: 2 }
}

#[no_mangle]
fn main(count: i32) -> i32 {
    let mut shelf = Shelf { items: vec![item(-1), item(5)], extra: Some(Box::new(item(7))) };
    let sum = use_shelf(&mut shelf) + use_slice(&shelf.items);
    use_closure(&|x| x + sum, 1);
    use_closure(&|x| x * count, 2);
    0
}
