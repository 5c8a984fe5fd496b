// shapes.cpp: structs in containers and in class hierarchies.
#include <list>
#include <memory>
#include <string>
#include <vector>

struct Item {
    std::string name;
    int count;
};

struct Entry {
    int key;
};

struct Shape {
    int scale = 2;
    virtual int area() const = 0;
};

struct Square : Shape {
    int side = 3;
    int area() const override { return scale * side * side; }
};

int use_vector(std::vector<Item> &items, std::unique_ptr<Item> &extra) {
    int sum = extra->count;
    for (Item &item : items) {
        sum += item.count * item.name.back();
        item.count += 1;
    }
    return sum;
}

int use_list(const std::list<Entry> &entries) { return entries.back().key; }

int use_shape(const Shape &shape) { return shape.area(); }

int main() {
    std::vector<Item> items(2);
    items[1].count = 3;
    items[0].name = "short";
    items[1].name = "a name that is too long to be kept in place";
    auto extra = std::make_unique<Item>();
    extra->count = 4;
    std::list<Entry> entries(2);
    entries.back().key = 9;
    use_vector(items, extra);
    use_list(entries);
    use_shape(Square());
}
