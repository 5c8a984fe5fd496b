/* assembly.h: one file of PTX, SASS, GCN or native assembly, as definitions made of rows.
 *
 * A reader scans the text into an Assembly and calls assembly_finish; listings are then made from
 * it in one way for all, with a Dialect for what differs. Everything lives in the unit's arena.
 * The functions that build it cannot fail: if memory runs out they hand out spare objects, and
 * assembly_finish reports it. */
#pragma once

#include "engine/base/table.h"
#include "engine/formats/common/homonyms.h"
#include "engine/formats/common/lexeme.h"
#include "engine/formats/reader.h"

typedef struct Dialect Dialect;
typedef struct Definition Definition;

typedef enum {
    ROW_HEADER, /* before the blocks; without text, it stands for the label "NAME:" */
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

enum {
    SYMBOL_GLOBAL = 1 << 0,
    SYMBOL_WEAK = 1 << 1,
    SYMBOL_HIDDEN = 1 << 2,
    SYMBOL_PROTECTED = 1 << 3,
    SYMBOL_FUNCTION = 1 << 4, /* declared to be one */
    SYMBOL_OBJECT = 1 << 5,
    SYMBOL_SIZED = 1 << 6,
    SYMBOL_KERNEL = 1 << 7,
};

typedef struct {
    CleanName name;
    Definition *definition; /* that it names or lies in; NULL if the file has none */
    bool is_label;          /* it lies in that definition, */
    uint32_t offset;        /* after this many of its instructions and directives */
    uint32_t flags;
    const Definition *latest_user;
} AssemblySymbol;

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
    Text alias_of;             /* the name that a .set makes it stand for */
    const Definition *body;    /* for an alias of a function, that function */
    Metrics figures;           /* what the text states about it */
    uint32_t raw_line, id;
    bool used;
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
    AssemblySymbol spare_symbol;
    Definition spare_definition;
} Assembly;

/* Becomes the unit's state. NULL if memory runs out. */
Assembly *assembly_begin(Arena *arena, Unit *unit, const Dialect *dialect);
/* Resolves names, and gives the unit its items. */
bool assembly_finish(Assembly *assembly, Error *error);

AssemblySymbol *assembly_symbol(Assembly *assembly, Text name);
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
/* Where a definition lies, and whether that is read-only, is part of what it is. */
void assembly_add_section(Assembly *assembly, Definition *definition, Text section);
void assembly_attach(Assembly *assembly, Definition *owner, Definition *attached);
void assembly_set_figure(Assembly *assembly, Definition *definition, const char *name,
                         int64_t value);
/* Whether path ends in the name of a file that the compiler says it read. */
bool assembly_is_own_file(const Assembly *assembly, Text path);
void assembly_count_opaque(Assembly *assembly, uint32_t raw_line);

/* Format's `list` and `sources`. */
bool assembly_list(Arena *arena, Unit *unit, uint32_t item, Listing *listing, Metrics *metrics,
                   Error *error);
bool assembly_sources(Arena *arena, Unit *unit, SourceReference **sources, uint32_t *count,
                      Error *error);
/* The listing of any definition. metrics may be NULL. */
bool assembly_list_definition(Arena *arena, const Assembly *assembly, const Definition *definition,
                              Listing *listing, Metrics *metrics, Error *error);
