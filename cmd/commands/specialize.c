/* specialize.c: irlens specialize. */
#include "engine/rewrite/specialize.h"
#include "cmd/command.h"
#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/listing/names.h"

static const LlvmFunction *find_function(Arena *arena, const LlvmModule *module, Text name,
                                         Error *error) {
    const LlvmGlobal *found = llvm_resolve_alias(module, llvm_find_global(module, name));
    NearestName nearest = {name};
    uint32_t homonyms = 0;
    for (uint32_t i = 0; i < module->function_count && (!found || homonyms); i++) {
        const LlvmGlobal *global = &module->globals[module->functions[i].global];
        const Text qualified = global->defined ? name_qualified(arena, global->name) : TEXT("");
        if (qualified.length)
            nearest_name_offer(&nearest, qualified);
        if (text_equal(qualified, name)) {
            found = global;
            homonyms++;
        }
    }
    const Location where = {module->source.path};
    if (homonyms > 1)
        error_at(error, where, "%u functions are called '%.*s'; give the symbol of one", homonyms,
                 TEXT_FORMAT(name));
    else if (!found || !found->defined || found->function == LLVM_NONE)
        error_at(error, where, "no function '%.*s' is defined%s%.*s", TEXT_FORMAT(name),
                 nearest.name.length ? "; the nearest is " : "", TEXT_FORMAT(nearest.name));
    else
        return &module->functions[found->function];
    return NULL;
}

static bool read_known(const Arguments *arguments, HandleVector *known) {
    const char *list = arguments_value(arguments, "known", "");
    Text rest = text_of(list);
    for (Text item; text_split(&rest, ',', &item);) {
        uint64_t position;
        if (!text_to_unsigned(text_trim(item), &position) || position > UINT16_MAX)
            return !usage_error(arguments, "--known takes positions from 0, such as 0,1, not '%s'",
                                list);
        if (!VECTOR_PUSH(arguments->arena, known, (uint32_t)position))
            return !print_out_of_memory();
    }
    return true;
}

static bool read_case(const Arguments *arguments, const char *path, SpecializeRequest *request,
                      Error *error) {
    const char *name = arguments_value(arguments, "case", NULL);
    Source source;
    CaseFile file;
    if (!source_read(arguments->arena, path, &source, error) ||
        !cases_read(arguments->arena, &source, &file, error))
        return false;
    if (!name && file.cases.count != 1)
        return error_at(error, (Location){path}, "it has %u cases; choose one with --case",
                        file.cases.count);
    const Case *chosen = request->arguments =
        name ? cases_find(&file, text_of(name), error) : file.cases.items;
    if (chosen && !arguments_flag(arguments, "known"))
        request->known = chosen->known;
    return chosen &&
           (!chosen->mistake.length || cases_blame(&file, chosen, chosen->mistake, error));
}

static int run(const Arguments *arguments) {
    const char *name = arguments_value(arguments, "function", NULL),
               *output = arguments_value(arguments, "out", NULL);
    const char *inputs = arguments_value(arguments, "inputs", NULL);
    SpecializeRequest request = {0};
    if (!name || !output)
        return usage_error(arguments, "expected --function NAME and -o OUT");
    if (!inputs && (arguments_flag(arguments, "known") || arguments_flag(arguments, "case")))
        return usage_error(arguments, "--case and --known need --inputs");
    if (!read_known(arguments, &request.known) ||
        !arguments_number(arguments, "max-states", &request.state_limit))
        return EXIT_BAD_INPUT;
    Error error;
    SCOPED(buffer_release) Buffer text = {0};
    Residual residual;
    const LlvmModule *module = llvm_load_file(arguments->arena, arguments->operands[0], &error);
    if (!module ||
        !(request.function = find_function(arguments->arena, module, text_of(name), &error)) ||
        (inputs && !read_case(arguments, inputs, &request, &error)) ||
        !specialize(arguments->arena, module, &request, &text, &residual, &error) ||
        (strcmp(output, "-") != 0 && !file_write(output, buffer_text(&text), &error))) {
        buffer_release(&text);
        return print_error(&error);
    }
    /* One variable of the source can be several phis. */
    Interner told = {0};
    for (uint32_t i = 0, count = 0; i < residual.pins.count; i++, count = told.texts.count)
        if (interner_add(arguments->arena, &told, residual.pins.items[i].reason) == count)
            print_message("%s", residual.pins.items[i].reason.bytes);
    print_message("Specialized %s: %u state%s became %u block%s.", name, residual.state_count,
                  residual.state_count == 1 ? "" : "s", residual.blocks.count,
                  residual.blocks.count == 1 ? "" : "s");
    text.length = strcmp(output, "-") == 0 ? text.length : 0;
    return print_result(&text, EXIT_FINE);
}

const Command specialize_command = {
    .name = "specialize",
    .operands = "FILE",
    .summary = "partially evaluate a function, such as an interpreter on a fixed program",
    .description =
        "Writes the module with one function partially evaluated. The value that is passed\n"
        "to irlens_concrete must be constant, and so becomes all that it is computed\n"
        "from. The function keeps its signature. If a hint depends on a dynamic value,\n"
        "the error shows the chain that leads to it.\n",
    .example = "irlens specialize toy.ll --function run -o toy.residual.ll\n"
               "irlens specialize vm.ll --function interpret --inputs vm.inputs.json \\\n"
               "    --case fibonacci --known 0,1 -o fibonacci.ll\n",
    .least_operands = 1,
    .most_operands = 1,
    .reads_standard_input = true,
    .options =
        (const Option[]){
            {"function", 0, "NAME", "the function: its symbol or demangled name"},
            {"out", 'o', "OUT", "where the module goes; - for stdout"},
            {"inputs", 0, "FILE", "recorded inputs that give the known arguments"},
            {"case", 0, "NAME", "which of their cases"},
            {"known", 0, "N,...",
             "the positions of the known arguments, from 0 (default: the case's `known`)"},
            {"max-states", 0, "N", "give up beyond this many states (default 200k)"},
            {0}},
    .run = run,
};
