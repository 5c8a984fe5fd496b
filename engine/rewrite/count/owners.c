/* owners.c: whose work an instruction does.
 *
 * Debug info gives the functions that an instruction was inlined through. The innermost that is not
 * the standard library's or a dependency's decides. So std::string within EXPECT_EQ is the
 * framework's work, and the project's operator== within it is the project's. */
#include "engine/base/files.h"
#include "engine/llvm/metadata.h"
#include "engine/rewrite/count/counting.h"

#include <fnmatch.h>

/* Ends a damaged chain of locations that goes round in a circle. */
enum { DEEPEST_INLINING = 4096 };

/* Patterns of a shell with extglob, for a file's folder and name. Projects keep code of their own
 * in folders such as "gtest" and "benchmark" too. */
static const struct {
    const char *folder, *name;
} framework_files[] = {
    {"*/@(gtest|gmock|googletest|googlemock)/*", "@(gtest|gmock)?(-*|_main|_pred_impl).@(h|cc)"},
    {"*", "@(gtest.h|gtest-all.cc|gmock-gtest-all.cc)"},
    {"*/catch2/*", "catch_*"},
    {"*", "@(catch.hpp|catch_amalgamated.?pp)"},
    {"*", "@(doctest.h|doctest_fwd.h|doctest.cpp)"},
    {"*", "unity?(_fixture|_memory).c"},
    {"*/include/benchmark/", "*"},
    {"*benchmark?(-src)/src/",
     "@(benchmark*|*reporter|check|colorprint|commandlineflags|complexity|counter|cycleclock|log|"
     "mutex|perf_counters|re|statistics|string_util|sysinfo|thread_*|timers).@(h|cc)"},
    {"*/library/test/src/*", "*.rs"},
    {"*/criterion?(-plot)?(-[0-9]*)/src/*", "*.rs"},
};

static const char *const borrowed_folders[] = {
    "/usr/include/", "/usr/local/include/", "/usr/lib/",      "/include/c++/",
    "/rustc/",       "/rustlib/src/",       "/registry/src/", "/rust/deps/",
};

/* For code without debug info: how symbols start, after "_Z", "_ZN" or "_ZNK". */
static const char *const framework_symbols[] = {"7testing", "5Catch",     "7doctest",
                                                "Unity",    "9benchmark", "9criterion"};
static const char *const borrowed_symbols[] = {"St", "Sa", "9__gnu_cxx", "4core", "5alloc", "3std"};

/* What the symbol of a template's instance holds, if that is for a type of a framework's. */
static const char *const framework_types[] = {"N7testing", "N5Catch", "N7doctest", "N9benchmark"};

WorkOwner owner_of_symbol(Text symbol) {
    const bool is_mangled = text_skip(&symbol, "_Z");
    if (is_mangled && text_skip(&symbol, "N"))
        text_skip(&symbol, "K");
    for (size_t i = 0; i < COUNT_OF(framework_symbols); i++)
        if (text_starts_with(symbol, framework_symbols[i]))
            return WORK_OF_FRAMEWORK;
    for (size_t i = 0; is_mangled && i < COUNT_OF(borrowed_symbols); i++)
        if (text_starts_with(symbol, borrowed_symbols[i]))
            return WORK_OF_CALLER;
    return WORK_OF_PROJECT;
}

static WorkOwner owner_of_path(Arena *arena, Text path) {
    const Text name = arena_copy_text(arena, path_base_name(path));
    const Text folder = arena_copy_text(arena, text_slice(path, 0, path.length - name.length));
    for (size_t i = 0; i < COUNT_OF(framework_files); i++)
        if (fnmatch(framework_files[i].name, name.bytes, FNM_EXTMATCH) == 0 &&
            fnmatch(framework_files[i].folder, folder.bytes, FNM_EXTMATCH) == 0)
            return WORK_OF_FRAMEWORK;
    for (size_t i = 0; i < COUNT_OF(borrowed_folders); i++)
        if (text_contains(folder, borrowed_folders[i]))
            return WORK_OF_CALLER;
    return WORK_OF_PROJECT;
}

static WorkOwner remember(Counting *counting, uint32_t node, WorkOwner owner) {
    handle_map_set(counting->splicer.arena, &counting->owners, node, owner);
    return owner;
}

static WorkOwner owner_of_file(Counting *counting, uint32_t file) {
    const uint32_t known = handle_map_get(&counting->owners, file);
    if (known != TABLE_NONE)
        return known;
    Arena *arena = counting->splicer.arena;
    const Text node = llvm_metadata_node(counting->splicer.module, file);
    const Text path = path_join(arena, llvm_metadata_field(node, "directory"),
                                llvm_metadata_field(node, "filename"));
    return remember(counting, file, owner_of_path(arena, path_normalize(arena, path)));
}

static WorkOwner owner_of_scope(Counting *counting, uint32_t scope) {
    const uint32_t known = handle_map_get(&counting->owners, scope);
    if (known != TABLE_NONE)
        return known;
    const Text node = llvm_metadata_node(counting->splicer.module, scope);
    const uint32_t file = llvm_metadata_number(llvm_metadata_field(node, "file"));
    return remember(counting, scope,
                    file == LLVM_NONE ? WORK_OF_CALLER : owner_of_file(counting, file));
}

WorkOwner owner_of_function(Counting *counting, const LlvmFunction *function) {
    const Text symbol = counting->splicer.module->globals[function->global].name;
    const WorkOwner owner = function->subprogram == LLVM_NONE
                                ? owner_of_symbol(symbol)
                                : owner_of_scope(counting, function->subprogram);
    /* Such as the destructor of a std::shared_ptr<Catch::Config>, which no direct call leads to. */
    for (size_t i = 0; owner == WORK_OF_CALLER && i < COUNT_OF(framework_types); i++)
        if (text_contains(symbol, framework_types[i]))
            return WORK_OF_FRAMEWORK;
    return owner;
}

WorkOwner owner_of_location(Counting *counting, uint32_t location) {
    WorkOwner owner = WORK_OF_CALLER;
    uint32_t node = location;
    for (unsigned depth = 0; owner == WORK_OF_CALLER && depth < DEEPEST_INLINING; depth++) {
        const uint32_t known = handle_map_get(&counting->owners, node);
        if (known != TABLE_NONE)
            return remember(counting, location, known);
        LlvmLocation place;
        if (!llvm_read_location(counting->splicer.module, node, &place))
            break;
        owner = owner_of_scope(counting, place.scope);
        node = place.inlined_at;
    }
    return remember(counting, location, owner);
}
