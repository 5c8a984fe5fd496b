#include "stock/util.h"

#include <cassert>
#include <stdexcept>

#include "text/util.h"

namespace shop {

static const std::string separator = " comes to a total of ";

long worth(const Item &item) {
    assert(item.count >= 0);
    return item.cents * item.count;
}

long total(const std::vector<Item> &items) {
    long sum = 0;
    for (const Item &item : items)
        sum += worth(item);
    return sum;
}

std::string quote(const std::map<std::string, Item> &stock, const std::string &name) {
    const auto found = stock.find(name);
    if (found == stock.end())
        throw std::invalid_argument("no such item: " + name);
    return name + separator + price_text(worth(found->second));
}

} // namespace shop
