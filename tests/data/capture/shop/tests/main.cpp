#include <iomanip>
#include <iostream>
#include <stdexcept>

#include "stock/util.h"

const char *data_folder() { return DATA; }

static shop::Item item(long cents, int count) {
    shop::Item made{};
    made.cents = cents;
    made.count = count;
    return made;
}

int main() {
    const std::map<std::string, shop::Item> stock{{"nail", item(3, 500)}, {"saw", item(1999, 2)}};
    for (const char *name : {"nail", "saw", "glue"}) {
        try {
            std::cout << shop::quote(stock, name) << std::endl;
        } catch (const std::exception &error) {
            std::cout << "error: " << error.what() << '\n';
        }
    }
    const std::vector<shop::Item> shelf(500, item(250, 4));
    long sum = 0;
    for (int day = 0; day < 30; day++)
        sum += shop::total(shelf);
    std::cout << std::setw(12) << sum << '\n';
}
