/* references.c: finds the addresses that instructions hold, and what each one leads to. */
#include "engine/formats/binary/rebuild.h"

enum { LONGEST_STUB = 5, LONGEST_INSTRUCTION = 15 };

/* objdump does not say which bytes it could not decode. */
static void spell_as_bytes(const Image *image, ImageInstruction *instruction) {
    SCOPED(buffer_release) Buffer text = {0};
    buffer_add_string(&text, ".byte");
    uint64_t byte;
    for (unsigned i = 0;
         i < instruction->length && image_read(image, instruction->address + i, 1, &byte); i++)
        buffer_format(&text, "%s %#x", i ? "," : "", (unsigned)byte);
    instruction->text = buffer_finish(&text, image->arena);
}

static void apply_relocations(const Image *image, ImageInstruction *instruction, uint32_t *next) {
    const uint64_t end =
        instruction->address + (instruction->length ? instruction->length : LONGEST_INSTRUCTION);
    for (; *next < image->relocations.count && image->relocations.items[*next].place < end;
         ++*next) {
        const ImageRelocation *relocation = &image->relocations.items[*next];
        if (relocation->place < instruction->address ||
            image->machine->relocate(image, instruction, relocation))
            continue;
        instruction_refer(image, instruction, text_end(instruction->text), relocation->target)
            ->prefix = " @ ";
    }
}

/* Without -r, what the linker is to fill in shows as the address of the next instruction. */
static void forget_placeholder(ImageInstruction *instruction) {
    ImageReference *reference = instruction->references;
    if (!reference || reference->target.address <= instruction->address)
        return;
    const uint64_t distance = reference->target.address - instruction->address;
    if (distance == instruction->length ||
        (!instruction->length && distance <= LONGEST_INSTRUCTION))
        reference->target = (ImageTarget){.symbol = TEXT("(unknown)")};
}

void references_decode(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    uint32_t next_relocation = 0;
    for (uint32_t i = 0; i < image->instructions.count; i++) {
        ImageInstruction *instruction = &image->instructions.items[i];
        const bool is_undecoded =
            text_contains(instruction->text, "(bad)") || text_is(instruction->text, "<unknown>");
        if (is_undecoded && !image->is_listing)
            spell_as_bytes(image, instruction);
        else
            image->machine->decode(image, instruction);
        apply_relocations(image, instruction, &next_relocation);
        if (image_lacks_relocations(image))
            forget_placeholder(instruction);
    }
}

/* ---- Addresses in two halves. In right code, all ways to a lower half bring the same upper half,
 * so each instruction is visited once, by whichever way is found first. */

typedef struct {
    ImageInstruction *start;
    UpperHalves halves;
} HalvesAt;

typedef VECTOR(HalvesAt) HalvesStack;

typedef struct {
    const Rebuilder *rebuilder;
    Arena arena;
    const ImageSymbol *function;
    bool *visited, *targeted; /* by instruction */
    HalvesStack pending;
    HalvesStack after_calls;    /* these may never be reached that way, so they wait */
    HalvesStack indirect_jumps; /* whose targets are not known */
} Walker;

static void walker_release(Walker *walker) { arena_release(&walker->arena); }

/* NULL unless it branches to an instruction. */
static ImageInstruction *branch_target(const Image *image, const ImageInstruction *instruction) {
    const bool branches =
        instruction->kind == INSTRUCTION_BRANCHES || instruction->kind == INSTRUCTION_JUMPS;
    if (!branches || !instruction->references || instruction->references->target.symbol.length)
        return NULL;
    return image_instruction_at(image, instruction->references->target.address);
}

static void walk_from(Walker *walker, HalvesAt at) {
    const Image *image = walker->rebuilder->image;
    const ImageSymbol *part = symbol_at(walker->rebuilder, at.start->address);
    if (!part || part->owner != walker->function)
        return;
    const ImageInstruction *end = symbol_instructions(image, part).end;
    for (; at.start < end && !walker->visited[at.start - image->instructions.items]; at.start++) {
        ImageInstruction *instruction = at.start;
        const size_t index = (size_t)(instruction - image->instructions.items);
        walker->visited[index] = true;
        image->machine->follow(image, instruction, &at.halves);
        ImageInstruction *target = branch_target(image, instruction);
        if (target)
            VECTOR_PUSH(&walker->arena, &walker->pending, (HalvesAt){target, at.halves});
        if (instruction->kind == INSTRUCTION_JUMPS_INDIRECTLY)
            VECTOR_PUSH(&walker->arena, &walker->indirect_jumps, at);
        if (instruction->kind >= INSTRUCTION_JUMPS)
            return;
        if (instruction->kind == INSTRUCTION_CALLS && instruction + 1 < end &&
            walker->targeted[index + 1]) {
            VECTOR_PUSH(&walker->arena, &walker->after_calls,
                        (HalvesAt){instruction + 1, at.halves});
            return;
        }
    }
}

static void walk_all_from(Walker *walker, HalvesAt start) {
    walk_from(walker, start);
    while (walker->pending.count || walker->after_calls.count) {
        HalvesStack *stack = walker->pending.count ? &walker->pending : &walker->after_calls;
        walk_from(walker, stack->items[--stack->count]);
    }
}

/* What no branch leads to is taken for a case of the nearest switch before it. */
static UpperHalves halves_of_case(const Walker *walker, const ImageInstruction *instruction) {
    const HalvesAt *nearest = NULL;
    for (uint32_t i = 0; i < walker->indirect_jumps.count; i++) {
        const HalvesAt *jump = &walker->indirect_jumps.items[i];
        const bool is_nearer =
            nearest && (nearest->start > instruction || jump->start > nearest->start);
        if (!nearest || (jump->start < instruction && is_nearer))
            nearest = jump;
    }
    return nearest ? nearest->halves : (UpperHalves){0};
}

static void walk_function(Walker *walker, const ImageSymbol *function) {
    const Image *image = walker->rebuilder->image;
    walker->function = function;
    walker->indirect_jumps.count = 0;
    for (const ImageSymbol *part = function; part; part = part->cold) {
        const InstructionRange range = symbol_instructions(image, part);
        for (ImageInstruction *instruction = range.first; instruction < range.end; instruction++)
            if (!walker->visited[instruction - image->instructions.items] &&
                !instruction_may_pad(instruction))
                walk_all_from(walker, (HalvesAt){instruction, halves_of_case(walker, instruction)});
    }
}

static void join_halves(const Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    SCOPED(walker_release) Walker walker = {.rebuilder = rebuilder};
    walker.visited = ARENA_ARRAY(&walker.arena, bool, image->instructions.count);
    walker.targeted = ARENA_ARRAY(&walker.arena, bool, image->instructions.count);
    UpperHalves in_stubs = {0};
    for (uint32_t i = 0; i < image->instructions.count; i++) {
        ImageInstruction *instruction = &image->instructions.items[i];
        const ImageInstruction *target = branch_target(image, instruction);
        if (target)
            walker.targeted[target - image->instructions.items] = true;
        const ImageSection *section = image_section_at(image, instruction->address);
        if (section && section->kind == IMAGE_STUBS)
            image->machine->follow(image, instruction, &in_stubs);
    }
    for (uint32_t i = 0; i < rebuilder->placed.count; i++)
        if (symbol_is_function(rebuilder->placed.items[i].symbol))
            walk_function(&walker, rebuilder->placed.items[i].symbol);
}

/* ---- Stubs and slots */

static bool lies_in(const Image *image, const ImageTarget *target, ImageSectionKind kind) {
    const ImageSection *section = image_section_at(image, target->address);
    return !target->symbol.length && section && section->kind == kind;
}

static ImageTarget slot_content(const Image *image, uint64_t slot) {
    const ImageRelocation *relocation = image_relocation_at(image, slot);
    ImageTarget content = {0};
    if (relocation)
        content = relocation->target;
    else
        image_read(image, slot, image->pointer_size, &content.address);
    if (content.symbol.length)
        return content;
    /* A thread's variable is known by an offset, which may stand in the next slot. */
    if (text_is(content.modifier, "TLSGD"))
        image_read(image, slot + image->pointer_size, image->pointer_size, &content.address);
    if (content.modifier.length || (!relocation && !image_section_at(image, content.address)))
        content.symbol = TEXT("(offset)");
    return content;
}

/* 0 if the stub loads from none. */
static uint64_t slot_of_stub(const Image *image, uint64_t stub) {
    const uint32_t first = FIRST_FROM(&image->instructions, stub);
    for (uint32_t i = first; i < image->instructions.count && i < first + LONGEST_STUB; i++) {
        const ImageReference *reference = image->instructions.items[i].references;
        if (reference && lies_in(image, &reference->target, IMAGE_SLOTS))
            return reference->target.address;
    }
    return 0;
}

void target_follow_linkage(const Rebuilder *rebuilder, ImageTarget *target) {
    const Image *image = rebuilder->image;
    const bool is_stub = lies_in(image, target, IMAGE_STUBS);
    uint64_t slot = is_stub ? slot_of_stub(image, target->address) : 0;
    if (lies_in(image, target, IMAGE_SLOTS) &&
        handle_map_get(&rebuilder->markers, target->address) == TABLE_NONE)
        slot = target->address;
    if (!slot)
        return;
    *target = slot_content(image, slot);
    if (!target->modifier.length)
        target->modifier = text_of(is_stub ? "PLT" : "GOT");
}

/* Where ways join, only one of their upper halves meets the user, which tells the whole address. */
static void forget_page(const Rebuilder *rebuilder, ImageReference *reference) {
    const ImageSymbol *symbol = symbol_at(rebuilder, reference->target.address);
    if (!symbol || symbol->is_code || symbol->address != reference->target.address)
        reference->target = (ImageTarget){.symbol = TEXT("(page)")};
}

static void complete(const Rebuilder *rebuilder, ImageReference *reference) {
    if (reference->is_page)
        forget_page(rebuilder, reference);
    target_follow_linkage(rebuilder, &reference->target);
    if (reference->target.modifier.length)
        reference->width = 0;
}

void references_complete(Rebuilder *rebuilder) {
    const Image *image = rebuilder->image;
    if (image->machine->follow)
        join_halves(rebuilder);
    for (uint32_t i = 0; i < image->instructions.count; i++) {
        const ImageInstruction *instruction = &image->instructions.items[i];
        const ImageTarget own = {.address = instruction->address};
        if (!instruction->references || lies_in(image, &own, IMAGE_STUBS))
            continue;
        for (ImageReference *reference = instruction->references; reference;
             reference = reference->next)
            complete(rebuilder, reference);
    }
}
