/* cases.h: recorded inputs, the cases of an x.inputs.json. docs/inputs.md describes the format.
 *
 * A *case* is one call of a function, or one run of main. Its arguments are *values*: numbers,
 * lists, or pointers. A *buffer* is the memory behind a pointer: a pattern of bytes that may be
 * repeated and padded with zeros, with pointers written over it. An *object* is a buffer with a
 * name, so that several pointers can share it and structures can have cycles.
 *
 *     {"name": "ramp", "function": "sum", "args": [{"i16": [1, 2], "repeat": 3}, 6]}
 *
 * has a CASE_BUFFER, with a pattern of 4 bytes and a size of 12, and the CASE_NUMBER "6". This
 * layer knows no IR, so a number stays text until a parameter gives it a type.
 *
 * A *mistake* in one case is kept in that case, so that the file's other cases still run.
 * All of a CaseFile lives in the arena that it was read into, and is read-only from then on.
 * Each Text in it has a zero byte after it. */
#pragma once

#include "engine/base/source.h"
#include "engine/base/table.h"
#include "engine/model/run.h"

/* The largest buffer, and the most that all buffers of one case may hold. */
#define CASE_BYTES_LIMIT ((uint64_t)1 << 30)
/* How deep lists and unnamed buffers nest, so code may recurse over them. */
#define CASE_NESTING_LIMIT 64

typedef enum {
    CASE_NUMBER,
    CASE_NULL,   /* or, with an offset, another address that no object has */
    CASE_LIST,   /* a struct, an array or a vector, by value */
    CASE_BUFFER, /* a pointer to a new buffer */
    CASE_OBJECT, /* a pointer into one of the case's named objects */
    CASE_GLOBAL, /* a pointer into a global, or to a function */
} CaseValueKind;

typedef struct CaseBuffer CaseBuffer;

typedef struct CaseValue {
    CaseValueKind kind;
    Text text;       /* a number as spelt, or the name of an object or a global */
    uint32_t object; /* into the case's objects */
    int64_t offset;
    const CaseBuffer *buffer;
    const struct CaseValue *items;
    uint32_t item_count;
} CaseValue;

typedef struct {
    uint64_t offset;
    CaseValue target;
} CasePointer;

/* How a buffer's bytes are best spelt: {'i', 4} as "i32". Zero for a string or for hex. */
typedef struct {
    char sort; /* 'i', 'u' or 'f' */
    uint8_t size;
} CaseElement;

struct CaseBuffer {
    Text name;    /* of an object or a global */
    Text pattern; /* it holds this from `at` on, `repeat` times, and the rest is zeros */
    Text file;    /* that the pattern is kept in, relative to the inputs file; or empty */
    uint64_t at, repeat, size;
    CaseElement element;
    const CasePointer *pointers; /* eight bytes each, written over the pattern */
    uint32_t pointer_count;
};

/* Two texts: a guest's name for a file and its path, or a type's name and its layout. */
typedef struct {
    Text name, value;
} CasePair;

typedef VECTOR(CaseBuffer) CaseBufferList;
typedef VECTOR(CasePair) CasePairList;

typedef struct {
    bool has_outcome, has_output;
    Outcome outcome;
    const CaseValue *returned; /* or NULL */
    Text output;
    Text memory; /* the digest of what the arguments and the result reach; or empty */
} CaseExpectation;

/* The layouts that the cases of one `command` have between them. */
typedef struct {
    Interner names;
    TextVector values; /* by name; empty where two cases disagree */
} RecordingLayouts;

typedef struct {
    Text name;
    Text function; /* empty if the case runs main */
    Text module;   /* which module has the function, where several do; else empty */
    VECTOR(CaseValue) arguments;
    TextVector argv; /* all of main's argv, the program's name first */
    CaseBufferList objects, globals;
    Text input;           /* stdin */
    TextVector variables; /* of the environment, as NAME=value */
    /* Paths are relative to the inputs file. An empty folder has none, and its name ends in "/". */
    CasePairList files;
    CasePairList buffer_files; /* each that a buffer names, with the pattern that it gave */
    HandleVector known;
    CaseExpectation expect;
    /* What `record` notes, so that the case can tell when it no longer fits. */
    Text signature;
    CasePairList layouts;
    Text command;
    const RecordingLayouts *recording; /* NULL if it has no command */
    /* What is wrong with the case, as "args[2]: reason"; it is then not to be run. Else empty. */
    Text mistake;
    Text verbatim; /* if set, the JSON that is written in place of all the above */
} Case;

/* The objects, and then the globals. */
static inline uint32_t case_named_buffer_count(const Case *subject) {
    return subject->objects.count + subject->globals.count;
}

static inline CaseBuffer *case_named_buffer(const Case *subject, uint32_t index) {
    const uint32_t objects = subject->objects.count;
    return index < objects ? &subject->objects.items[index]
                           : &subject->globals.items[index - objects];
}

typedef struct {
    const char *path;
    VECTOR(Case) cases;
    TextVector link;   /* modules that settle which definition of a symbol is meant */
    HandleMap by_name; /* from the hash of a name; only of the cases that were read from the file */
} CaseFile;

/* Gives the pattern in a buffer's file. It must last as long as the cases do. */
typedef struct {
    bool (*load)(void *context, Text path, Text *pattern, Error *error);
    void *context;
} BufferLoader;

/* False only if the file as a whole is unusable; a case's own mistake is kept in that case. Without
 * a loader, a buffer that names a file has no pattern, and its case is only fit for writing. */
bool cases_read(Arena *arena, const Source *source, const BufferLoader *loader, CaseFile *file,
                Error *error);
/* NULL, with the nearest name in error, if there is none. */
const Case *cases_find(const CaseFile *file, Text name, Error *error);
/* Fills error with "PATH: case 'NAME': MISTAKE" and returns false. */
bool cases_blame(const CaseFile *file, const Case *blamed, Text mistake, Error *error);

/* A number as an integer of that width, signed or not, in (bits + 7) / 8 bytes, least significant
 * first. False if it is no whole number or does not fit. */
bool case_number_integer(Text number, uint32_t bits, uint8_t *bytes);
/* False if it is no number. Exact for a double, and with `extended` for x86's long double. */
bool case_number_real(Text number, bool extended, long double *real);
/* The spellings that read back exactly. */
Text case_spell_integer(Arena *arena, const uint8_t *bytes, uint32_t bits, bool is_signed);
Text case_spell_real(Arena *arena, long double real);

/* Writes the pattern; bytes holds buffer->size zeros. */
void case_buffer_fill(const CaseBuffer *buffer, uint8_t *bytes);

/* Puts the cases of old, which may be NULL, before those of a recording, and adds a number to each
 * new name to make it unique. An old case that was recorded is dropped if the recording is by the
 * same command or has cases of the same function. False only if old is unusable. */
bool cases_merge(Arena *arena, const Source *old, CaseFile *recording, Error *error);
void cases_write(const CaseFile *file, Buffer *out);
void case_value_write(const CaseValue *value, Buffer *out); /* as JSON, on one line */
/* The digest of all that the guest is given, with the contents of its files in place of their
 * paths. The case's name and expectation are no part of it. */
void case_digest(const Case *digested, const Text *file_contents, Digest *digest);

/* Finds what a misspelt name may have meant. Start with {.wanted = name}. */
typedef struct {
    Text wanted, name;
    unsigned distance; /* 0 if name is the wanted one */
} NearestName;

void nearest_name_offer(NearestName *nearest, Text name);
