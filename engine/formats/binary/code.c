/* code.c: writes the rows of functions. */
#include "engine/formats/binary/rebuild.h"

static Text instruction_text(const Rebuilder *rebuilder, const ImageInstruction *instruction) {
    if (!instruction->references)
        return instruction->text;
    SCOPED(buffer_release) Buffer text = {0};
    size_t copied = 0;
    for (const ImageReference *reference = instruction->references; reference;
         reference = reference->next) {
        buffer_add_text(&text, text_slice(instruction->text, copied, reference->start));
        if (reference->prefix)
            buffer_add_string(&text, reference->prefix);
        buffer_add_text(&text, reference->spelling);
        copied = GREATER(copied, reference->end);
    }
    buffer_add_text(&text, text_from(instruction->text, copied));
    return buffer_finish(&text, rebuilder->arena);
}

/* The end of the nops from `first` on, if they only align what follows; else `first`. */
static const ImageInstruction *end_of_padding(InstructionRange range,
                                              const ImageInstruction *first) {
    const ImageInstruction *end = first;
    while (end < range.end && end->kind == INSTRUCTION_PADS && !end->is_label)
        end++;
    const bool is_unreachable = first > range.first && first[-1].kind >= INSTRUCTION_JUMPS;
    const bool aligns = end < range.end && end->is_label && first > range.first;
    return is_unreachable || aligns ? end : first;
}

static void write_part(Rebuilder *rebuilder, const ImageSymbol *part) {
    Definition *function = part->owner->definition;
    InstructionRange range = symbol_instructions(rebuilder->image, part);
    /* Without a size, it reaches up to the next symbol. */
    while (!part->size && range.end - range.first > 1 && instruction_may_pad(range.end - 1) &&
           !range.end[-1].is_label)
        range.end--;
    const ImageInstruction *padding_end = range.first;
    for (const ImageInstruction *instruction = range.first; instruction < range.end;
         instruction++) {
        AssemblyRow row = {.position = instruction->position, .raw_line = instruction->raw_line};
        if (instruction->is_label) {
            row.text = label_name(rebuilder->arena, instruction->address);
            assembly_add_label(rebuilder->assembly, function, row);
        }
        if (instruction->is_absorbed)
            continue;
        if (instruction == range.first || instruction[-1].kind != INSTRUCTION_PADS ||
            instruction[-1].is_label)
            padding_end = end_of_padding(range, instruction);
        row.text = instruction_text(rebuilder, instruction);
        row.kind = ROW_INSTRUCTION;
        /* How much padding there is depends on where the function lies. */
        if (instruction < padding_end) {
            row.kind = ROW_DIRECTIVE;
            row.weight = WEIGHT_POSITION;
        }
        assembly_add_row(rebuilder->assembly, function, row);
    }
}

static void write_alias(Rebuilder *rebuilder, const ImageSymbol *alias) {
    const Text owner = symbol_name(alias->owner);
    const unsigned long long offset = alias->address - alias->owner->address;
    rebuild_add_row(rebuilder, alias->definition, ROW_DIRECTIVE, ".set \"%.*s\", \"%.*s\"+%llu",
                    TEXT_FORMAT(symbol_name(alias)), TEXT_FORMAT(owner), offset);
    if (!offset && !alias->indirect)
        alias->definition->alias_of = owner;
}

void code_write(Rebuilder *rebuilder) {
    for (uint32_t i = 0; i < rebuilder->placed.count; i++) {
        const ImageSymbol *function = rebuilder->placed.items[i].symbol;
        for (const ImageSymbol *part = function; part && symbol_is_function(function);
             part = part->cold)
            write_part(rebuilder, part);
    }
    for (uint32_t i = 0; i < rebuilder->image->symbols.count; i++) {
        const ImageSymbol *symbol = &rebuilder->image->symbols.items[i];
        if (symbol->definition && symbol->owner != symbol)
            write_alias(rebuilder, symbol);
    }
}
