extern "C" {
int offset(int number);
int scale(int number);
const char *release(void);
}

int main() {
    const Pair pair = {offset(1), scale(2)};
    assert(pair.first == 3 && pair.second == 6);
    assert(strncmp(release(), "v1", 2) == 0);
    assert(fopen(__FILE__, "r"));
}
