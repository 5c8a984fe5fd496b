/* support.c: what counted functions refer to. runtime/counts.c describes the scheme. A standalone
 * module has a small runtime of its own, which keeps each thread's counters on the heap. */
#include "engine/rewrite/count.h"
#include "engine/rewrite/count/counting.h"

/* A function then saves no registers for a call that it makes once in a thread's life. */
const char *support_convention(const LlvmModule *module) {
    if (text_starts_with(module->triple, "x86_64") || text_starts_with(module->triple, "aarch64"))
        return "preserve_mostcc ";
    return "";
}

const char *simulator_convention(const LlvmModule *module) {
    return text_starts_with(module->triple, "x86_64") ? "preserve_allcc "
                                                      : support_convention(module);
}

/* They do nothing. The runtime comes first in a link, so its own take their place. */
static void add_stand_ins(Instrumenter *splicer) {
    static const char *const entries[][2] = {
        {"touch", "i64"}, {"branch", "i32"}, {"jump", "i32, i32"}, {"call", "i32, i64"}};
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        splice_format(
            splicer, splicer->out,
            "define weak hidden %svoid @irlens_%s(~{i8}, i64, %s) nounwind {\n  ret void\n}\n",
            simulator_convention(splicer->module), entries[i][0], entries[i][1]);
    buffer_format(splicer->out,
                  "$irlens_idle = comdat any\n"
                  "@irlens_idle = weak hidden global [%zu x i8] zeroinitializer, comdat, align 8\n",
                  sizeof(Simulator));
    buffer_add_string(splicer->out,
                      "define weak hidden i64 @irlens_measure(i32, i64, i64, i64, i64) nounwind {\n"
                      "  ret i64 0\n"
                      "}\n"
                      "@irlens_simulator = weak hidden thread_local global i64 0, align 8\n");
}

/* Only with "bss-section" does a section of that name take no room in the file. */
static void add_counters(Counting *counting, const char *linkage) {
    Instrumenter *splicer = &counting->splicer;
    splice_format(splicer, splicer->out,
                  "%%irlens.Counters = type { [%u x i64] }\n"
                  "@irlens.counters = internal global %%irlens.Counters zeroinitializer, align 8 "
                  "\"bss-section\"=\"irlens_counters\"\n"
                  "@irlens_start_thread = %s global " START_THREAD_TYPE " null\n"
                  "@irlens_offset = %s thread_local global i64 0, align 8\n",
                  counting->plan.counter_count, linkage, linkage);
}

void support_add_for_runtime(Counting *counting) {
    if (!counting->plan.functions.count)
        return;
    Instrumenter *splicer = &counting->splicer;
    add_counters(counting, "weak hidden");
    add_stand_ins(splicer);
    splice_format(splicer, splicer->out,
                  "%%irlens.Module = type { [16 x i8], i64, ~{%%irlens.Counters} }\n"
                  "@irlens.module = internal global %%irlens.Module { [16 x i8] c\"");
    for (size_t i = 0; i < sizeof counting->plan.digest.bytes; i++)
        buffer_format(splicer->out, "\\%02X", counting->plan.digest.bytes[i]);
    splice_format(splicer, splicer->out,
                  "\", i64 %u, ~{%%irlens.Counters} @irlens.counters }, "
                  "section \"irlens_modules\", align 8\n"
                  "define internal %svoid @irlens.start() cold noinline nounwind {\n"
                  "  %%start = load " START_THREAD_TYPE ", %s @irlens_start_thread\n"
                  "  %%module = bitcast ~{%%irlens.Module} @irlens.module to ~{i8}\n"
                  "  call void %%start(~{i8} %%module)\n"
                  "  ret void\n"
                  "}\n",
                  counting->plan.counter_count, support_convention(splicer->module),
                  splicer->typed ? "void (i8*)**" : "ptr");
}

/* ---- Standalone */

/* A thread's counters follow one word, which links them to those of the thread before. Addresses
 * are integers here, so that one text serves typed and opaque pointers. */
static const char thread_code[] =
    "@irlens.threads = internal global i64 0, align 8\n"
    "@irlens.starting = internal thread_local global i8 0\n"
    "define internal void @irlens.start.thread(~{i8} %unused) nounwind {\n"
    "  %starting = load volatile i8, ~{i8} @irlens.starting\n"
    "  %is.nested = icmp ne i8 %starting, 0\n"
    "  br i1 %is.nested, label %done, label %allocate\n"
    "allocate:\n"
    "  store volatile i8 1, ~{i8} @irlens.starting\n"
    "  %count = load i64, ~{i64} @irlens.count\n"
    "  %words = add i64 %count, 1\n"
    "  %memory = call ~{i8} $(i64 %words, i64 8) nobuiltin\n"
    "  %thread = ptrtoint ~{i8} %memory to i64\n"
    "  %failed = icmp eq i64 %thread, 0\n"
    "  br i1 %failed, label %done, label %link\n"
    "link:\n"
    "  %before = atomicrmw xchg ~{i64} @irlens.threads, i64 %thread seq_cst\n"
    "  %word = inttoptr i64 %thread to ~{i64}\n"
    "  store i64 %before, ~{i64} %word\n"
    "  %counters = add i64 %thread, 8\n"
    "  %offset = sub i64 %counters, ptrtoint (~{%irlens.Counters} @irlens.counters to i64)\n"
    "  store volatile i64 %offset, ~{i64} @irlens_offset\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}\n";

/* The modules of a program share the total, and the last one to end prints it. */
static const char report_code[] =
    "@irlens.total = weak global i64 0\n"
    "@irlens.running = weak global i64 0\n"
    "@irlens.format = private constant [12 x i8] c\"steps %llu\\0A\\00\"\n"
    "define internal void @irlens.sum(i64 %address) nounwind {\n"
    "entry:\n"
    "  %counters = inttoptr i64 %address to ~{i64}\n"
    "  %weights = bitcast ~{%irlens.Weights} @irlens.weights to ~{i32}\n"
    "  %count = load i64, ~{i64} @irlens.count\n"
    "  br label %test\n"
    "test:\n"
    "  %index = phi i64 [ 0, %entry ], [ %next, %add ]\n"
    "  %more = icmp ult i64 %index, %count\n"
    "  br i1 %more, label %add, label %done\n"
    "add:\n"
    "  %counter = getelementptr i64, ~{i64} %counters, i64 %index\n"
    "  %times = load i64, ~{i64} %counter\n"
    "  %weight = getelementptr i32, ~{i32} %weights, i64 %index\n"
    "  %narrow = load i32, ~{i32} %weight\n"
    "  %each = zext i32 %narrow to i64\n"
    "  %steps = mul i64 %times, %each\n"
    "  %total = load i64, ~{i64} @irlens.total\n"
    "  %sum = add i64 %total, %steps\n"
    "  store i64 %sum, ~{i64} @irlens.total\n"
    "  %next = add i64 %index, 1\n"
    "  br label %test\n"
    "done:\n"
    "  ret void\n"
    "}\n"
    "define internal void @irlens.unload() nounwind {\n"
    "entry:\n"
    "  call void @irlens.sum(i64 ptrtoint (~{%irlens.Counters} @irlens.counters to i64))\n"
    "  br label %test\n"
    "test:\n"
    "  %link = phi ~{i64} [ @irlens.threads, %entry ], [ %word, %add ]\n"
    "  %thread = load i64, ~{i64} %link\n"
    "  %more = icmp ne i64 %thread, 0\n"
    "  br i1 %more, label %add, label %summed\n"
    "add:\n"
    "  %counters = add i64 %thread, 8\n"
    "  call void @irlens.sum(i64 %counters)\n"
    "  %word = inttoptr i64 %thread to ~{i64}\n"
    "  br label %test\n"
    "summed:\n"
    "  %running = atomicrmw sub ~{i64} @irlens.running, i64 1 seq_cst\n"
    "  %is.last = icmp eq i64 %running, 1\n"
    "  br i1 %is.last, label %print, label %done\n"
    "print:\n"
    "  %total = load i64, ~{i64} @irlens.total\n"
    "  %format = bitcast ~{[12 x i8]} @irlens.format to ~{i8}\n"
    "  %printed = call i32 (i32, ~{i8}, ...) $(i32 2, ~{i8} %format, i64 %total)\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}\n";

static void add_weight(const CountedFunction *function, BlockId block, Buffer *out) {
    uint32_t steps = 0;
    for (WorkOwner owner = 0; block != NO_BLOCK && owner < WORK_OWNER_COUNT; owner++)
        steps += function->blocks.items[block].steps[owner];
    buffer_format(out, "i32 %u, ", steps);
}

/* For each counter, the steps that 1 in it stands for; and a last 0. */
static void add_weights(const CountPlan *plan, Buffer *out) {
    buffer_format(out,
                  "@irlens.count = private constant i64 %u\n"
                  "%%irlens.Weights = type { [%u x i32] }\n"
                  "@irlens.weights = private constant %%irlens.Weights { [%u x i32] [",
                  plan->counter_count, plan->counter_count + 1, plan->counter_count + 1);
    for (uint32_t i = 0; i < plan->functions.count; i++) {
        const CountedFunction *function = &plan->functions.items[i];
        const HandleVector *targets = &function->edge_targets;
        add_weight(function, 0, out);
        for (uint32_t edge = 0; FIRST_EDGE_COUNTER + edge < function->counter_count; edge++)
            add_weight(function, edge < targets->count ? targets->items[edge] : NO_BLOCK, out);
    }
    buffer_add_string(out, "i32 0] }\n");
}

/* The pointers in .init_array and .fini_array are not internal, or an optimizer would drop them. */
static void add_entry_points(Counting *counting) {
    Instrumenter *splicer = &counting->splicer;
    const DigestHex unique = digest_hex(counting->plan.digest);
    splice_format(splicer, splicer->out,
                  "define internal %svoid @irlens.start() cold noinline nounwind {\n"
                  "  call void @irlens.start.thread(~{i8} null)\n"
                  "  ret void\n"
                  "}\n"
                  "define internal void @irlens.load() nounwind {\n"
                  "  %%running = atomicrmw add ~{i64} @irlens.running, i64 1 seq_cst\n"
                  "  store " START_THREAD_TYPE " @irlens.start.thread, %s @irlens_start_thread\n"
                  "  ret void\n"
                  "}\n"
                  "@irlens.load.%s = weak hidden global ~{void ()} @irlens.load, "
                  "section \".init_array.00001\"\n"
                  "@irlens.unload.%s = weak hidden global ~{void ()} @irlens.unload, "
                  "section \".fini_array.00001\"\n",
                  support_convention(splicer->module), splicer->typed ? "void (i8*)**" : "ptr",
                  unique.digits, unique.digits);
}

bool support_add_standalone(Counting *counting, Error *error) {
    static const Import allocate = {"calloc", "~{i8}", "i64, i64"};
    static const Import print = {"dprintf", "i32", "i32, ~{i8}, ..."};
    Instrumenter *splicer = &counting->splicer;
    add_counters(counting, "internal");
    add_weights(&counting->plan, splicer->out);
    add_entry_points(counting);
    splice_code(splicer, thread_code, &allocate);
    splice_code(splicer, report_code, &print);
    return splice_declare(splicer, allocate, error) && splice_declare(splicer, print, error);
}

bool count_wrote(Text module) { return text_contains(module, "\n@irlens.counters = internal "); }
