/* lines.c: the code that prints one block's line: a format, and 64 bits for each value in it. */
#include "engine/rewrite/instrument/instrumenter.h"

/* CUDA's printf takes 32 arguments, and the thread's id and the indentation are 8 of them. */
enum { DEVICE_VALUE_LIMIT = 24 };

typedef struct {
    Instrumenter *instrumenter;
    Buffer format, arguments;
    uint32_t value_count;
} Line;

static void line_release(Line *line) {
    buffer_release(&line->format);
    buffer_release(&line->arguments);
}

uint32_t lines_slot_count(const TracePlan *plan) {
    return DEVICE_PREFIX_SLOTS +
           (plan->depth < DEVICE_VALUE_LIMIT ? DEVICE_VALUE_LIMIT : plan->depth + 1);
}

/* Makes %irlens.NAME, an i64 or a double, the line's next argument. */
static void pass(Line *line, const char *type, uint32_t name) {
    Instrumenter *instrumenter = line->instrumenter;
    if (instrumenter->device)
        splice_format(instrumenter, instrumenter->out,
                      "%%irlens.slot.%u = getelementptr i64, ~{i64} %%irlens.arguments, i32 %u\n  "
                      "%%irlens.bits.%u = bitcast %s %%irlens.%u to i64\n  "
                      "store i64 %%irlens.bits.%u, ~{i64} %%irlens.slot.%u, align 8\n  ",
                      name, DEVICE_PREFIX_SLOTS + line->value_count, name, type, name, name, name);
    else
        buffer_format(&line->arguments, ", %s %%irlens.%u", type, name);
    line->value_count++;
}

static void begin_line(Line *line, const TraceBlock *block) {
    Instrumenter *instrumenter = line->instrumenter;
    buffer_format(&line->format, "%s%.*s(", instrumenter->device ? DEVICE_PREFIX_FORMAT : "%*s",
                  TEXT_FORMAT(block->name));
    for (uint32_t level = 0; level < block->depth; level++) {
        const uint32_t name = instrumenter->name_count++;
        splice_format(instrumenter, instrumenter->out,
                      "%%irlens.%u = load volatile i64, ~{i64} %%irlens.count.%u\n  ", name, level);
        buffer_add_string(&line->format, level ? ",%llu" : "%llu");
        pass(line, "i64", name);
    }
    buffer_add_byte(&line->format, ')');
}

/* How a scalar is printed: the instruction that makes 64 bits of it, their type, and the format. */
typedef struct {
    const char *conversion, *type, *format;
} Widening;

static Widening widening_of(const LlvmType *type) {
    if (type->kind == LLVM_TYPE_POINTER)
        return (Widening){.conversion = "ptrtoint", .type = "i64", .format = "0x%llx"};
    Widening widening;
    if (type->kind == LLVM_TYPE_INTEGER)
        widening = (Widening){
            .conversion = type->bits == 1 ? "zext" : "sext", .type = "i64", .format = "%lld"};
    else
        widening = (Widening){.conversion = type->bits < 64 ? "fpext" : "fptrunc",
                              .type = "double",
                              .format = "%.17g"};
    if (type->bits == 64)
        widening.conversion = "bitcast";
    return widening;
}

static void add_scalar(Line *line, const LlvmFunction *function, BlockId block,
                       const TraceScalar *scalar) {
    Instrumenter *instrumenter = line->instrumenter;
    const LlvmInstruction *definition = &function->instructions[scalar->statement];
    const Widening widening = widening_of(&instrumenter->module->types[definition->type]);
    const uint32_t name = instrumenter->name_count++;
    buffer_format(instrumenter->out, "%%irlens.%u = %s ", name, widening.conversion);
    splice_scalar_type(instrumenter, function, block, scalar->statement);
    buffer_add_byte(instrumenter->out, ' ');
    llvm_spell_name('%', definition->name, definition->numbered, instrumenter->out);
    buffer_format(instrumenter->out, " to %s\n  ", widening.type);
    for (size_t i = 0; i < scalar->label.length; i++) {
        if (scalar->label.bytes[i] == '%') /* doubled for printf */
            buffer_add_byte(&line->format, '%');
        buffer_add_byte(&line->format, scalar->label.bytes[i]);
    }
    buffer_add_string(&line->format, widening.format);
    pass(line, widening.type, name);
}

static void end_line(Line *line) {
    Instrumenter *instrumenter = line->instrumenter;
    Buffer *out = instrumenter->out;
    const uint32_t name = instrumenter->name_count++;
    buffer_add(&line->format, "\n", 2); /* with the zero byte */
    const size_t length = line->format.length;
    buffer_format(instrumenter->formats,
                  "@irlens.line.%u = private unnamed_addr constant [%zu x i8] c", name, length);
    llvm_spell_string(buffer_text(&line->format), instrumenter->formats);
    buffer_add_byte(instrumenter->formats, '\n');
    if (instrumenter->device)
        buffer_add_string(out, "call void @irlens.print(");
    else
        splice_format(instrumenter, out,
                      "%%irlens.%u = call ~{i32 (i8*, ...)} @irlens.begin()\n  "
                      "%%irlens.printed.%u = call i32 (~{i8}, ...) %%irlens.%u(",
                      name, name, name);
    if (instrumenter->typed)
        buffer_format(out, "i8* bitcast ([%zu x i8]* @irlens.line.%u to i8*)", length, name);
    else
        buffer_format(out, "ptr @irlens.line.%u", name);
    if (instrumenter->device)
        splice_format(instrumenter, out, ", i32 %%irlens.indent, ~{i64} %%irlens.arguments)\n  ");
    else {
        splice_format(instrumenter, out, ", i32 %%irlens.indent, ~{i8} %s%.*s)\n  ",
                      instrumenter->typed ? "bitcast ([1 x i8]* @irlens.empty to i8*)"
                                          : "@irlens.empty",
                      TEXT_FORMAT(buffer_text(&line->arguments)));
        buffer_add_string(out, "call void @irlens.end()\n  ");
    }
    line->format.length = 0;
    line->arguments.length = 0;
    line->value_count = 0;
}

void lines_add(Instrumenter *instrumenter, const LlvmFunction *function, const TracePlan *plan,
               BlockId block) {
    const TraceBlock *planned = &plan->blocks[block];
    SCOPED(line_release) Line line = {.instrumenter = instrumenter};
    begin_line(&line, planned);
    const uint32_t scalar_count = instrumenter->scalars ? planned->scalar_count : 0;
    for (uint32_t i = 0; i < scalar_count; i++) {
        /* What one call of vprintf cannot take goes on a further line. */
        if (instrumenter->device && i && line.value_count >= DEVICE_VALUE_LIMIT) {
            end_line(&line);
            begin_line(&line, planned);
        }
        add_scalar(&line, function, block, &planned->scalars[i]);
    }
    end_line(&line);
}
