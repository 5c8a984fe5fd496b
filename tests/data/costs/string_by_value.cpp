// slower, library: a string is passed by value, and so is copied to the heap.
#include <string>
#include <type_traits>

#include "pair.h"

using Name = std::conditional<AFTER, std::string, const std::string &>::type;

EDITED int score(Name name, int round) { return name[round % 16] + name.back(); }

int main() {
    const std::string name = "a name that is too long to be held inline";
    long total = 0;
    for (int round = 0; round < 200000 * SCALE; round++) total += score(name, round);
    printf("%ld\n", total);
}
