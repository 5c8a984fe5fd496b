/* reader.h: a file of plugin records (docs/plugins.md), read line by line for one stage of a
 * module. It is read twice: for what it says of the code, and for its runs. */
#pragma once

#include "engine/base/json_reader.h"
#include "engine/base/table.h"
#include "engine/fileset/fileset.h"
#include "engine/formats/analyses.h"

/* In the order of the names in reader.c. */
typedef enum {
    RECORD_HEADER,
    RECORD_LATTICE,
    RECORD_CALL,
    RECORD_METRIC,
    RECORD_FINDING,
    RECORD_REMARK,
    RECORD_RUN, /* this and those after it are about runs */
    RECORD_PROFILE,
    RECORD_ENTER,
    RECORD_STEP,
    RECORD_LEAVE,
    RECORD_DAMAGED, /* a line that is no record at all */
} RecordKind;

/* A damaged line counts too, since it may have been a part of a run. */
static inline bool record_is_about_runs(RecordKind kind) { return kind >= RECORD_RUN; }

/* The stage that records speak of. Start with the first three members. */
typedef struct {
    Arena *arena;
    const CommitFile *module;
    Unit *unit;
    Interner symbols;   /* by item */
    Listing **listings; /* by item, each made when a record first names it */
} RecordSubject;

typedef struct {
    RecordSubject *subject;
    const CommitFile *file;
    Arena *problem_arena;
    ProblemList *problems;
    Error *error; /* of the latest fault */
    uint32_t line, fault_count;
    RecordKind kind;
    const json_t *record; /* lasts for one call of a RecordHandler */
} RecordReader;

/* False for a faulty record, with the reader's error set. RECORD_DAMAGED has it set already. */
typedef bool (*RecordHandler)(RecordReader *reader, void *context);

typedef VECTOR(const CommitFile *) RecordFiles;
/* The module's companion, and what plugins wrote about it. */
RecordFiles records_find(Arena *arena, const FileSet *set, const CommitFile *module);
/* What stands between a module's path and a plugin's name in the path of its output. */
#define PLUGIN_OUTPUT_MARK ".plugin-"

/* Hands on the records about runs, or those about code. Faults become problems, and those of the
 * file as such do so only with the runs. */
void records_read(RecordReader *reader, Text content, bool runs, RecordHandler handler,
                  void *context);

/* The rest is for handlers. Those that return false have set the reader's error. */
bool record_fail(RecordReader *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
typedef enum { OPTIONAL, REQUIRED } Presence;
/* An absent member leaves the result as it was. A text is borrowed from the record. */
bool record_text(RecordReader *reader, const json_t *object, const char *key, Presence presence,
                 Text *text);
bool record_count(RecordReader *reader, const json_t *object, const char *key, Presence presence,
                  uint64_t *count);
bool record_array(RecordReader *reader, const char *key, const json_t **array);
/* One of `count` names, by its index. */
bool record_choice(RecordReader *reader, const char *key, Presence presence,
                   const char *const *names, size_t count, unsigned *choice);
/* Whether the record applies to the subject's stage. */
bool record_applies(RecordReader *reader, bool *applies);
/* The item of a function, whose listing the subject then has. */
bool record_function(RecordReader *reader, const char *key, uint32_t *item);
bool record_statement(RecordReader *reader, const json_t *number, uint32_t item,
                      StatementId *statement);

static inline FunctionName record_function_name(const RecordSubject *subject, uint32_t item) {
    return (FunctionName){subject->module->module, subject->module->stage.name,
                          subject->unit->items[item].symbol};
}
