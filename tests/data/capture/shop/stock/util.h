#pragma once

#include <map>
#include <string>
#include <vector>

namespace shop {

struct Item {
    long cents;
    int count;
};

long worth(const Item &item);
long total(const std::vector<Item> &items);
std::string quote(const std::map<std::string, Item> &stock, const std::string &name);

} // namespace shop
