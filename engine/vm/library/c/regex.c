/* regex.c: regex.h, by the host's library. A guest's regex_t holds only a copy of the pattern and
 * its flags, and each match compiles those again, so that a checkpoint has nothing else to keep. */
#include <regex.h>
#include <stdlib.h>

#include "engine/vm/library/library.h"

enum { PATTERN = 0, FLAGS = 8, GROUP_COUNT = 48, REGEX_SIZE = 64 }; /* in a regex_t */
enum { LARGEST_PATTERN = 4000, MOST_GROUPS = 64 };

/* The host's time and memory can explode with back references, and with repeats, which it copies
 * out. A pattern within these bounds is also too short to overflow its stack. */
static bool is_affordable(Text pattern) {
    uint64_t size = pattern.length;
    bool repeats_group = false; /* whether a repeat here would apply to more than one atom */
    for (size_t i = 0; i + 1 < pattern.length && size <= LARGEST_PATTERN; i++) {
        const char byte = pattern.bytes[i], next = pattern.bytes[i + 1];
        if (byte == '\\' && next >= '1' && next <= '9')
            return false;
        Text bounds = text_from(pattern, i + 1);
        uint64_t copies = byte == '+' ? 2 : 1;
        if (byte == '{')
            copies = (uint64_t)format_take_number(&bounds) + 1;
        if (byte == '{' && text_skip(&bounds, ","))
            copies = greatest(copies, (uint64_t)format_take_number(&bounds));
        size = repeats_group ? size * copies : size + copies - 1;
        if (byte != '\\')
            repeats_group = strchr(")}+*?", byte) != NULL;
    }
    return size <= LARGEST_PATTERN;
}

/* The host's status; REG_ESPACE if the run stopped. */
static int compile(Vm *vm, VmAddress pattern, int flags, regex_t *compiled) {
    const Text text = guest_string(vm, pattern);
    if (!is_affordable(text))
        vm_stop(vm, OUTCOME_UNSUPPORTED, "a regular expression that is large or refers back");
    return vm_stopped(vm) ? REG_ESPACE : regcomp(compiled, text.bytes, flags);
}

static uint64_t c_regcomp(Call *call) {
    Vm *vm = call->vm;
    const VmAddress target = call->words[0];
    regex_t compiled;
    guest_fill(vm, target, 0, REGEX_SIZE);
    const int status = compile(vm, call->words[1], (int32_t)call->words[2], &compiled);
    if (status != 0)
        return (uint64_t)status;
    const size_t group_count = compiled.re_nsub;
    regfree(&compiled);
    store_word(vm, target + PATTERN, guest_duplicate(vm, guest_string(vm, call->words[1])));
    store_word(vm, target + FLAGS, call->words[2]);
    store_word(vm, target + GROUP_COUNT, group_count);
    return 0;
}

static uint64_t c_regexec(Call *call) {
    Vm *vm = call->vm;
    const int flags = (int32_t)load_word(vm, call->words[0] + FLAGS),
              options = (int32_t)call->words[4];
    const size_t count = flags & REG_NOSUB ? 0 : call->words[2];
    if (count > MOST_GROUPS || options & REG_STARTEND)
        return vm_stop(vm, OUTCOME_UNSUPPORTED, "regexec with REG_STARTEND or over %d groups",
                       MOST_GROUPS);
    const Text subject = guest_string(vm, call->words[1]);
    regmatch_t matches[MOST_GROUPS];
    regex_t compiled;
    if (compile(vm, load_word(vm, call->words[0] + PATTERN), flags, &compiled) != 0)
        return REG_NOMATCH;
    const int status = regexec(&compiled, subject.bytes, count, matches, options);
    regfree(&compiled);
    if (status == 0 && count)
        memory_write(vm, call->words[3], matches, count * sizeof *matches);
    return (uint64_t)status;
}

static uint64_t c_regfree(Call *call) {
    const VmAddress pattern = load_word(call->vm, call->words[0] + PATTERN);
    store_word(call->vm, call->words[0] + PATTERN, 0);
    return pattern && memory_free(call->vm, OBJECT_HEAP, pattern);
}

static uint64_t c_regerror(Call *call) {
    char message[128];
    const size_t size =
        regerror((int)least((uint32_t)call->words[0], REG_ERPAREN), NULL, message, sizeof message);
    guest_put_cut(call->vm, call->words[2], call->words[3], text_of(message));
    return size;
}

const LibraryRow regex_rows[] = {
    {"regcomp", c_regcomp},
    {"regexec", c_regexec},
    {"regfree", c_regfree},
    {"regerror", c_regerror},
    {0},
};
