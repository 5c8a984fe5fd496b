// slower, system calls: each row of a file ends with std::endl.
#include <fstream>

#include "pair.h"

EDITED void write_row(std::ostream &out, int row) {
    out << "row " << row;
    if (AFTER)
        out << std::endl;
    else
        out << '\n';
}

int main() {
    const char *name = AFTER ? "rows-after.txt" : "rows-before.txt";
    std::ofstream out(name);
    for (int row = 0; row < 8000 * SCALE; row++) write_row(out, row);
    out.close();
    printf("%d\n", remove(name));
}
