// A test that counts allocations by replacing new and delete sees the library's too.
#include <cstdio>
#include <cstdlib>
#include <string>

static int made, freed;

void *operator new(size_t size) { return made++, malloc(size); }
void operator delete(void *memory) noexcept { freed++, free(memory); }

int main(int count, char **) {
    made = freed = 0;
    {
        std::string text;
        for (int i = 0; i < 100 * count; i++)
            text += "more";
        puts(text.c_str());
    }
    printf("%d %d\n", made, freed);
}
