#include "sum.h"

#include <assert.h>
#include <dlfcn.h>
#include <string.h>

extern int marker;
int from_table(void);
int twice(int number);

int main(void) {
    assert(KNOWN == 0); /* the probe was answered by clang */
    assert(strcmp(__FILE__, "tester.c") == 0);
    assert(HOME[0] == '/');
    void *plugin = dlopen(HOME "/plugin.so", RTLD_NOW);
    assert(plugin);
    int (*plugged)(int) = (int (*)(int))dlsym(plugin, "plugged");
    assert(plugged(twice(from_table() + marker)) == 25);
    assert(sum(100) == 4950);
    return 0;
}
