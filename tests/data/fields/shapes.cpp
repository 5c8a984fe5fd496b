// shapes.cpp: structs in containers and in class hierarchies.
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

struct Item {
    std::string name;
    int count;
};

struct Entry {
    int key;
};

struct Job {
    int id;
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

int use_maps(std::map<std::string, Entry> &sorted, std::unordered_map<int, Entry> &hashed,
             std::unordered_map<std::string, Entry> &named) {
    int sum = 0;
    for (auto &[name, entry] : sorted)
        sum += entry.key * name.back();
    sorted["new"].key = 1;
    return sum + hashed.at(2).key + named.at("b").key;
}

int use_shared(const std::shared_ptr<Entry> &entry) { return entry->key++; }

int use_deque(const std::deque<Job> &jobs) { return jobs.back().id; }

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
    std::map<std::string, Entry> sorted;
    std::unordered_map<int, Entry> hashed;
    std::unordered_map<std::string, Entry> named;
    sorted["a"].key = hashed[1].key = named["a"].key = 3;
    sorted["a name that is too long to be kept in place"].key = hashed[2].key = named["b"].key = 5;
    use_maps(sorted, hashed, named);
    auto shared = std::make_shared<Entry>();
    shared->key = 6;
    use_shared(shared);
    use_deque(std::deque<Job>(2));
    use_shape(Square());
}
