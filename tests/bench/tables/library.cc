// library.cc: measures the rows of engine/cost/library.c for the C and C++ libraries.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <list>
#include <map>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <string>
#include <unordered_map>

#include <setjmp.h>
#include <unistd.h>

#include "stopwatch.h"

enum { ROUNDS = 10000, SMALL = 8, LARGE = 4096 };

template <class Value> static inline void keep(Value value) {
    __asm__ volatile("" : : "g"(value) : "memory");
}
template <class Value> static inline Value hidden(Value value) {
    __asm__ volatile("" : "+m"(value) : : "memory");
    return value;
}

#define CALL(name, ...) printf("%-28s %8.0f\n", name, CYCLES(ROUNDS, __VA_ARGS__;))

// The code handles `size` bytes of `text`, or of its copy `other`.
#define SIZED(name, ...)                                                                           \
    do {                                                                                           \
        double cycles[2];                                                                          \
        for (int large = 0; large < 2; large++) {                                                  \
            const size_t size = hidden(large ? LARGE : SMALL);                                     \
            fill(size);                                                                            \
            cycles[large] = CYCLES(ROUNDS / 10, __VA_ARGS__; keep(text););                         \
        }                                                                                          \
        printf("%-28s %8.0f  and %.3f a byte\n", name, cycles[0],                                  \
               (cycles[1] - cycles[0]) / (LARGE - SMALL));                                         \
    } while (0)

static char text[2 * LARGE], other[2 * LARGE];

static void fill(size_t size) {
    memset(text, 'a', size);
    text[size] = 0;
    memcpy(other, text, size + 1);
}

static int compare_integers(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static void measure_memory() {
    CALL("malloc and free", void *block = malloc(hidden(48)); keep(block); free(block));
    CALL("new and delete", char *block = new char[hidden(48)]; keep(block); delete[] block);
    SIZED("calloc and free", void *block = calloc(1, size); keep(block); free(block));
    SIZED("strdup and free", char *copy = strdup(text); keep(copy); free(copy));
    void *grown = malloc(1);
    CALL("realloc", grown = realloc(grown, 1 + round));
    SIZED("memcpy", memcpy(other, text, size));
    SIZED("memset", memset(other, 'a', size));
    SIZED("memcmp", keep(memcmp(other, text, size)));
    SIZED("memchr", keep(memchr(text, 'b', size)));
    SIZED("strlen", keep(strlen(text)));
    SIZED("strchr", keep(strchr(text, 'b')));
    SIZED("strstr", keep(strstr(text, hidden("bc"))));
    SIZED("strspn", keep(strspn(text, hidden("abc"))));
    SIZED("strcmp", keep(strcmp(other, text)));
    SIZED("strcasecmp", keep(strcasecmp(other, text)));
    SIZED("strcpy", strcpy(other, text));
    SIZED("strcat", strcat(text, hidden("")));
}

static void measure_numbers() {
    const auto x = [](long round) { return hidden(1.1 + (double)(round & 63) / 8); };
    CALL("floor", keep(floor(x(round))));
    CALL("lround", keep(lround(x(round))));
    CALL("ldexp", keep(ldexp(x(round), 3)));
    CALL("fmod", keep(fmod(x(round), 0.7)));
    CALL("exp", keep(exp(x(round))));
    CALL("log", keep(log(x(round))));
    CALL("expf", keep(expf((float)x(round))));
    CALL("sinf", keep(sinf((float)x(round))));
    CALL("powf", keep(powf((float)x(round), hidden(1.3f))));
    CALL("sin", keep(sin(x(round))));
    CALL("tan", keep(tan(x(round))));
    CALL("atan2", keep(atan2(x(round), 1.3)));
    CALL("tanh", keep(tanh(x(round))));
    CALL("hypot", keep(hypot(x(round), 1.3)));
    CALL("pow", keep(pow(x(round), hidden(1.3))));
    CALL("divide 128 bits", keep((long)(hidden((__int128)1 << 100) / hidden((__int128)12345))));
    CALL("multiply 128-bit floats", hidden(hidden((__float128)1.1) * hidden((__float128)1.3)));
    CALL("strtol", keep(strtol(hidden("12345"), nullptr, 10)));
    CALL("strtod", keep(strtod(hidden("123.456"), nullptr)));
    CALL("rand", keep(rand()));
    CALL("toupper", keep(hidden(toupper)('a')));
    CALL("errno's address", keep(hidden(__errno_location)()));
    int items[200];
    uint32_t state = 1;
    printf("%-28s %8.0f\n", "qsort, an element of 200",
           CYCLES(100, {
               for (int &item : items)
                   item = (int)((state = state * 1664525 + 1013904223) >> 8);
               qsort(items, 200, sizeof *items, compare_integers);
           }) / 200);
}

static void measure_streams() {
    FILE *sink = fopen("/dev/null", "w"), *source = fopen("/dev/zero", "r");
    int number;
    CALL("snprintf, no argument", snprintf(other, 64, hidden("a")));
    CALL("snprintf, an integer", snprintf(other, 64, "%d", hidden(12345)));
    CALL("snprintf, two integers", snprintf(other, 64, "%d %d", hidden(12345), 12345));
    CALL("snprintf, a double", snprintf(other, 64, "%g", hidden(123.456)));
    SIZED("snprintf, a string", snprintf(other, sizeof other, hidden("%s"), text));
    CALL("sscanf", keep(sscanf(hidden("12345"), "%d", &number)));
    CALL("fputc", fputc('a', sink));
    CALL("fgetc", keep(fgetc(source)));
    CALL("ferror", keep(ferror(sink)));
    CALL("fflush, with nothing to do", fflush(sink));
    SIZED("fputs", fputs(text, sink));
    SIZED("fwrite", fwrite(text, 1, size, sink));
    SIZED("fread", keep(fread(other, 1, size, source)));
    CALL("fopen and fclose", fclose(fopen("/dev/null", "r")));
    CALL("getppid", keep(getppid()));
    CALL("getenv", keep(getenv("NOT_THERE")));
    timespec now;
    CALL("clock_gettime", clock_gettime(CLOCK_MONOTONIC, &now));
    tm date;
    CALL("gmtime", gmtime_r(&now.tv_sec, &date));
    CALL("strftime", strftime(other, 64, "%F %T", &date));
}

struct Base {
    virtual ~Base() = default;
};
struct Derived : Base {};

static __attribute__((noinline)) void fail() { throw 1; }
static __attribute__((noinline)) void fail_and_clean_up() {
    const std::string held(hidden(3), 'a');
    keep(&held);
    fail();
}

static void measure_runtime() {
    static std::mutex mutex;
    static jmp_buf place;
    CALL("lock and unlock", mutex.lock(); mutex.unlock());
    pthread_t thread;
    CALL("start and join a thread",
         pthread_create(
             &thread, nullptr, [](void *) -> void * { return nullptr; }, nullptr);
         pthread_join(thread, nullptr));
    CALL("setjmp and longjmp", if (!setjmp(place)) longjmp(place, 1));
    CALL(
        "throw", try { fail(); } catch (int){});
    CALL(
        "throw, with a clean-up", try { fail_and_clean_up(); } catch (int){});
    CALL("runtime_error", const std::runtime_error error("a reason"); keep(&error));
    Derived derived;
    CALL("dynamic_cast", keep(dynamic_cast<Derived *>(hidden<Base *>(&derived))));
}

static void measure_containers() {
    std::string string(LARGE, 'a');
    SIZED("string::append", string.clear(); string.append(text, size));
    SIZED("string::assign", string.assign(text, size));
    SIZED("hash of bytes", keep(std::hash<std::string_view>()({text, size})));
    std::map<int, int> map;
    for (int i = 0; i < 100; i++)
        map[2 * i] = i;
    auto at = map.begin();
    CALL("step through a map", if (++at == map.end()) at = map.begin(); keep(&*at));
    CALL("link and unlink a map's node", map.insert(map.end(), map.extract(--map.end())));
    std::list<int> list(2);
    CALL("move a list's node", list.splice(list.begin(), list, --list.end()));
    CALL("make an ostringstream", std::ostringstream stream; keep(&stream));
    std::stringstream stream;
    CALL("stream << text", stream << hidden("a word"));
    CALL("stream << integer", stream << 12345 << ' ');
    CALL("stream << double", stream << 123.456);
    stream.str("");
    for (int i = 0; i < 9 * ROUNDS; i++)
        stream << "12345 ";
    int number;
    CALL("stream >> integer", stream >> number);
}

int main() {
    measure_memory();
    measure_numbers();
    measure_streams();
    measure_containers();
    measure_runtime();
}
