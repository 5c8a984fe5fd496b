/* runtime.c: the little that instrumented code calls, written into each module so that there is
 * nothing to link. Its variables are weak, so the modules of a program share them. */
#include "engine/rewrite/instrument.h"
#include "engine/rewrite/instrument/instrumenter.h"

/* Where the C library keeps errno, by a part of the triple; the last row is for all others. */
static const struct {
    const char *system, *function;
} errno_functions[] = {{"apple", "__error"},    {"freebsd", "__error"}, {"android", "__errno"},
                       {"netbsd", "__errno"},   {"openbsd", "__errno"}, {"windows", "_errno"},
                       {"", "__errno_location"}};

/* @irlens.begin returns printf, except while a line is being printed: the program's own malloc or
 * signal handler then runs without a trace. @irlens.end flushes, so that no end of the process
 * loses a line, and gives the program its errno back. */
static const char host_code[] =
    "@irlens_depth = weak thread_local global i32 0\n"
    "@irlens.busy = weak thread_local global i32 0\n"
    "@irlens.errno = weak thread_local global i32 0\n"
    "@irlens.empty = private unnamed_addr constant [1 x i8] zeroinitializer\n"
    "define internal i32 @irlens.ignore(~{i8} %format, ...) nounwind {\n"
    "  ret i32 0\n"
    "}\n"
    "define internal ~{i32 (i8*, ...)} @irlens.begin() noinline nounwind {\n"
    "  %busy = load volatile i32, ~{i32} @irlens.busy\n"
    "  %more = add i32 %busy, 1\n"
    "  store volatile i32 %more, ~{i32} @irlens.busy\n"
    "  %outermost = icmp eq i32 %busy, 0\n"
    "  br i1 %outermost, label %print, label %ignore\n"
    "print:\n"
    "  %place = call ~{i32} $()\n"
    "  %errno = load i32, ~{i32} %place\n"
    "  store i32 %errno, ~{i32} @irlens.errno\n"
    "  ret ~{i32 (i8*, ...)} $\n"
    "ignore:\n"
    "  ret ~{i32 (i8*, ...)} @irlens.ignore\n"
    "}\n"
    "define internal void @irlens.end() noinline nounwind {\n"
    "  %busy = load volatile i32, ~{i32} @irlens.busy\n"
    "  %less = sub i32 %busy, 1\n"
    "  %outermost = icmp eq i32 %less, 0\n"
    "  br i1 %outermost, label %flush, label %done\n"
    "flush:\n"
    "  %flushed = call i32 $(~{i8} null)\n"
    "  %place = call ~{i32} $()\n"
    "  %errno = load i32, ~{i32} @irlens.errno\n"
    "  store i32 %errno, ~{i32} %place\n"
    "  br label %done\n"
    "done:\n"
    "  store volatile i32 %less, ~{i32} @irlens.busy\n"
    "  ret void\n"
    "}\n";

static bool add_host(Instrumenter *instrumenter, Error *error) {
    size_t row = 0;
    while (*errno_functions[row].system &&
           !text_contains(instrumenter->module->triple, errno_functions[row].system))
        row++;
    const Import print = {"printf", "i32", "~{i8}, ..."}, flush = {"fflush", "i32", "~{i8}"},
                 find_errno = {errno_functions[row].function, "~{i32}", ""};
    splice_code(instrumenter, host_code, (Import[]){find_errno, print, flush, find_errno});
    if (!splice_declare(instrumenter, print, error))
        return false;
    if (!splice_declare(instrumenter, flush, error))
        return false;
    return splice_declare(instrumenter, find_errno, error);
}

static const char *const special_registers[] = {"ctaid.x", "ctaid.y", "ctaid.z", "tid.x",
                                                "tid.y",   "tid.z",   "ntid.x",  "ntid.y"};

static void read_special_registers(Instrumenter *instrumenter) {
    for (size_t i = 0; i < COUNT_OF(special_registers); i++)
        buffer_format(instrumenter->out, "  %%%s = call i32 @llvm.nvvm.read.ptx.sreg.%s()\n",
                      special_registers[i], special_registers[i]);
}

/* A device has no thread-local variables, so each thread of a block has a byte of shared memory
 * for its depth. PTX allows no dot in a name that is linked. */
static void add_device_depth(Instrumenter *instrumenter) {
    buffer_add_string(instrumenter->out,
                      "@irlens_depth = weak addrspace(3) global [1024 x i8] undef\n");
    splice_format(instrumenter, instrumenter->out,
                  "define internal ~{i8} @irlens.own.depth() nounwind {\n");
    read_special_registers(instrumenter);
    splice_format(instrumenter, instrumenter->out,
                  "  %%plane = mul i32 %%tid.z, %%ntid.y\n"
                  "  %%row = add i32 %%plane, %%tid.y\n"
                  "  %%first = mul i32 %%row, %%ntid.x\n"
                  "  %%thread = add i32 %%first, %%tid.x\n"
                  "  %%all = addrspacecast %s @irlens_depth to ~{i8}\n"
                  "  %%own = getelementptr i8, ~{i8} %%all, i32 %%thread\n"
                  "  ret ~{i8} %%own\n"
                  "}\n",
                  instrumenter->typed ? "[1024 x i8] addrspace(3)*" : "ptr addrspace(3)");
}

static bool add_device(Instrumenter *instrumenter, Error *error) {
    const Import print = {"vprintf", "i32", "~{i8}, ~{i8}"};
    static const char *const prefix[2 * DEVICE_PREFIX_SLOTS] = {
        "%ctaid.x", "%ctaid.y", "%ctaid.z", "%tid.x", "%tid.y", "%tid.z", "%width", "32"};
    add_device_depth(instrumenter);
    splice_code(instrumenter,
                "define internal void @irlens.print(~{i8} %format, i32 %indent, ~{i64} %arguments)"
                " noinline nounwind {\n"
                "  %width = add i32 %indent, 1\n"
                "  %words = bitcast ~{i64} %arguments to ~{i32}\n",
                NULL);
    read_special_registers(instrumenter);
    for (size_t i = 0; i < COUNT_OF(prefix); i++)
        splice_format(instrumenter, instrumenter->out,
                      "  %%word.%zu = getelementptr i32, ~{i32} %%words, i32 %zu\n"
                      "  store i32 %s, ~{i32} %%word.%zu\n",
                      i, i, prefix[i], i);
    splice_code(instrumenter,
                "  %bytes = bitcast ~{i64} %arguments to ~{i8}\n"
                "  %printed = call i32 $(~{i8} %format, ~{i8} %bytes)\n"
                "  ret void\n"
                "}\n",
                &print);
    for (size_t i = 0; i < COUNT_OF(special_registers); i++) {
        const Text name =
            arena_format(instrumenter->arena, "llvm.nvvm.read.ptx.sreg.%s", special_registers[i]);
        if (!splice_declare(instrumenter, (Import){name.bytes, "i32", ""}, error))
            return false;
    }
    return splice_declare(instrumenter, print, error);
}

bool instrument_wrote(Text module) { return text_contains(module, "\n@irlens_depth = weak "); }

bool runtime_add(Instrumenter *instrumenter, Error *error) {
    buffer_add_byte(instrumenter->out, '\n');
    if (instrumenter->device)
        return add_device(instrumenter, error);
    return add_host(instrumenter, error);
}
