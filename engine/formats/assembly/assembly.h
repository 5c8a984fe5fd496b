/* assembly.h: one file of PTX, SASS, GCN or native assembly.
 *
 * A *definition* is a function or a piece of data, and is made of *rows*: its labels, instructions,
 * directives and comments, still as text. A *symbol* is a name that the file mentions. Data behind
 * a label that the compiler made up, such as a string or a jump table, is *private*: it is no item
 * of its own, but is listed after each function that uses it.
 *
 *     .LC0:   .string "hi"         private data, with a label row and a directive row
 *     greet:  leaq .LC0(%rip), %rdi
 *             jmp puts             the function greet; its listing ends with the rows of .LC0
 *
 * A reader scans the text into an Assembly (scanner.h) and calls assembly_finish (linking.c). To
 * list a definition, its rows are lexed into a Body (body.h), which is split into blocks (blocks.c)
 * and written out (listing.c). A Dialect holds what differs between instruction sets.
 *
 * The invariant: no code or data is lost. Private data that nothing uses is listed under the name
 * of its section. Everything lives in the unit's arena. */
#pragma once

#include "engine/base/table.h"
#include "engine/formats/common/homonyms.h"
#include "engine/formats/common/lexeme.h"
#include "engine/formats/reader.h"

typedef struct Dialect Dialect;
typedef struct Definition Definition;

typedef enum {
    ROW_HEADER, /* outside the blocks; one without text stands for the label "NAME:" */
    ROW_LABEL,  /* its text is the name alone */
    ROW_INSTRUCTION,
    ROW_DIRECTIVE,
    ROW_NOTE, /* shown as it is, and never compared */
} AssemblyRowKind;

/* A place in the source. */
typedef struct Position {
    Text file, function;  /* either may be empty */
    uint32_t file_number; /* of a .file directive, if there is no name */
    uint32_t line, column;
    uint32_t id;                       /* dense within the file */
    const struct Position *inlined_at; /* or NULL */
} Position;

typedef struct {
    Text text;
    Text comment;             /* what follows on its line, with the comment mark */
    const Position *position; /* or NULL */
    uint32_t raw_line;
    uint32_t offset; /* in its section, where a disassembler prints it */
    bool has_offset;
    uint8_t kind;   /* AssemblyRowKind */
    uint8_t weight; /* Weight */
    uint8_t shown;  /* Shown */
    uint8_t depth;  /* columns beyond its kind's usual indentation */
} AssemblyRow;

/* Whether a row that starts with this word has strings for operands, and not quoted names. */
static inline bool row_holds_text(Text directive) {
    return word_in(directive, ".ascii .asciz .string* .pragma .incbin .base64");
}

static inline bool row_is_own_label(const AssemblyRow *row) {
    return row->kind == ROW_HEADER && !row->text.length;
}

enum {
    SYMBOL_GLOBAL = 1 << 0,
    SYMBOL_WEAK = 1 << 1,
    SYMBOL_HIDDEN = 1 << 2,
    SYMBOL_PROTECTED = 1 << 3,
    SYMBOL_FUNCTION = 1 << 4, /* declared to be one */
    SYMBOL_OBJECT = 1 << 5,
    SYMBOL_SIZED = 1 << 6,
    SYMBOL_KERNEL = 1 << 7,
    SYMBOL_REPEATED = 1 << 8, /* its name was defined before, so irlens gave it a counter */
};

typedef struct {
    CleanName name;
    Definition *definition; /* that it names or lies in; NULL if the file has none */
    bool is_label;          /* it lies within its definition, and is not that definition's name */
    uint32_t offset;        /* of a label: how many instructions and directives precede it there */
    uint32_t flags;         /* SYMBOL_ flags */
    const Definition *latest_user; /* so that assembly_finish counts each user once */
} AssemblySymbol;

static inline bool assembly_symbol_is_exported(const AssemblySymbol *symbol) {
    return symbol->flags & (SYMBOL_GLOBAL | SYMBOL_WEAK);
}

typedef enum {
    DEFINITION_FUNCTION,
    DEFINITION_DATA,
    DEFINITION_PRIVATE,     /* data whose name means nothing; listed with whatever uses it */
    DEFINITION_DECLARATION, /* listed with its users too, but known by its name */
} DefinitionKind;

typedef VECTOR(Definition *) DefinitionVector;

struct Definition {
    DefinitionKind kind;
    AssemblySymbol *symbol; /* NULL for data without a label */
    Text section;
    VECTOR(AssemblyRow) rows;
    uint32_t content_count;    /* rows that are instructions or directives */
    DefinitionVector attached; /* listed with it although it does not name them */
    Text variant;              /* its architecture, if the file holds code for several */
    Text alias_of;             /* the name that a .set makes it stand for */
    const Definition *body;    /* for an alias of a function, that function */
    Metrics stated_metrics;    /* those that the text gives, such as a count of registers */
    uint32_t raw_line, id;
    bool used;    /* another definition names it, or has it attached */
    bool unwinds; /* a table for exceptions, whose labels are no jump's targets */
};

typedef struct {
    Arena *arena;
    Unit *unit;
    const Dialect *dialect;
    Interner names;
    VECTOR(AssemblySymbol *) symbols; /* by their number in names */
    DefinitionVector definitions;
    DefinitionVector items; /* parallel to the unit's */
    VECTOR(SourceReference) files;
    HandleMap file_numbers; /* from a .file directive's number to its place in files */
    HandleMap addresses;    /* from the address that Julia gave a symbol to that symbol */
    uint32_t position_count;
    Text source_name; /* as a .file directive without a number gives it */
    bool from_julia, for_windows;
    bool marks_spills; /* its compiler comments on them */

} Assembly;

/* Becomes the unit's state. */
Assembly *assembly_begin(Arena *arena, Unit *unit, const Dialect *dialect);
/* Finds who uses what, tells homonyms apart, and gives the unit its items. */
bool assembly_finish(Assembly *assembly, Error *error);

/* Whether an ELF compiler made the name up for something that has none in the source. */
bool assembly_name_is_private(Text name);
AssemblySymbol *assembly_symbol(Assembly *assembly, Text name);     /* made if it is new */
AssemblySymbol *assembly_find(const Assembly *assembly, Text name); /* or NULL */
/* The function of that name, or NULL. */
Definition *assembly_function(const Assembly *assembly, Text name);
/* name may be empty for private data. A second definition of a name gets a suffix. */
Definition *assembly_define(Assembly *assembly, DefinitionKind kind, Text name, uint32_t raw_line);
void assembly_add_row(Assembly *assembly, Definition *definition, AssemblyRow row);
/* Adds a label that other definitions can name too. */
void assembly_add_label(Assembly *assembly, Definition *definition, AssemblyRow row);
/* Adds a line that holds only a comment, unless that is of a kind that is never shown. */
void assembly_add_comment(Assembly *assembly, Definition *definition, Text comment,
                          uint32_t raw_line);
/* Adds a row that names the section, so that a move to another section counts as a change. */
void assembly_add_section(Assembly *assembly, Definition *definition, Text section);
/* Has `attached` listed with `owner`, although no row of owner names it. */
void assembly_attach(Assembly *assembly, Definition *owner, Definition *attached);
void assembly_set_metric(Assembly *assembly, Definition *definition, const char *name,
                         int64_t value);
/* Whether path ends in the name of a file that the compiler says it read. */
bool assembly_is_own_file(const Assembly *assembly, Text path);

/* FormatReader's `list` and `sources`. */
bool assembly_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                   Error *error);
bool assembly_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                      Error *error);
/* The listing of any definition. metrics may be NULL. */
bool assembly_list_definition(Arena *arena, const Assembly *assembly, const Definition *definition,
                              Listing *listing, Metrics *metrics, Error *error);
