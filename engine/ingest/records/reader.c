/* reader.c: the lines of a file of records, and the checked members of each. */
#include "engine/ingest/records/reader.h"

#include "engine/base/recovery.h"

enum { RECORDS_VERSION = 1, MOST_FAULTS = 20 };

static const char *const kind_names[RECORD_DAMAGED] = {"header",  "lattice", "call", "metric",
                                                       "finding", "remark",  "run",  "profile",
                                                       "enter",   "step",    "leave"};

RecordFiles records_find(Arena *arena, const FileSet *set, const CommitFile *module) {
    RecordFiles files = {0};
    const CommitFile *companion = fileset_companion(set, module, ROLE_RECORDS);
    if (companion)
        VECTOR_PUSH(arena, &files, companion);
    /* Sorted by path, so the files whose paths start with the module's come right after it. */
    const CommitFile *end = set->files.items + set->files.count;
    for (const CommitFile *file = fileset_find(set, module->path); file && file < end; file++) {
        if (!text_equal(text_slice(file->path, 0, module->path.length), module->path))
            break;
        const Text rest = text_from(file->path, module->path.length);
        if (file->role == ROLE_RECORDS && text_starts_with(rest, PLUGIN_OUTPUT_MARK))
            VECTOR_PUSH(arena, &files, file);
    }
    return files;
}

bool record_fail(RecordReader *reader, const char *format, ...) {
    SCOPED(buffer_release) Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    const Location where = {.file = reader->file->path.bytes, .line = reader->line};
    return error_at(reader->error, where, "%s", buffer_string(&message));
}

static bool is_absent(const json_t *member) { return !member || json_is_null(member); }

bool record_text(RecordReader *reader, const json_t *object, const char *key, Presence presence,
                 Text *text) {
    const json_t *member = json_object_get(object, key);
    if (is_absent(member) && presence == OPTIONAL)
        return true;
    if (!json_is_string(member) || (presence == REQUIRED && !json_string_length(member)))
        return record_fail(reader, "expected a string as '%s'", key);
    *text = (Text){json_string_value(member), json_string_length(member)};
    return true;
}

bool record_count(RecordReader *reader, const json_t *object, const char *key, Presence presence,
                  uint64_t *count) {
    const json_t *member = json_object_get(object, key);
    if (is_absent(member) && presence == OPTIONAL)
        return true;
    if (!json_is_integer(member) || json_integer_value(member) < 0)
        return record_fail(reader, "expected a count as '%s'", key);
    *count = (uint64_t)json_integer_value(member);
    return true;
}

bool record_array(RecordReader *reader, const char *key, const json_t **array) {
    *array = json_object_get(reader->record, key);
    if (is_absent(*array) || json_is_array(*array))
        return true;
    return record_fail(reader, "expected an array as '%s'", key);
}

bool record_choice(RecordReader *reader, const char *key, Presence presence,
                   const char *const *names, size_t count, unsigned *choice) {
    Text name = {0};
    if (!record_text(reader, reader->record, key, presence, &name))
        return false;
    if (!name.bytes)
        return true;
    for (*choice = 0; *choice < count; ++*choice)
        if (text_is(name, names[*choice]))
            return true;
    SCOPED(buffer_release) Buffer known = {0};
    for (size_t i = 0; i < count; i++)
        buffer_format(&known, "%s%s", i ? ", " : "", names[i]);
    return record_fail(reader, "'%s' is '%.*s', but must be one of %s", key, TEXT_FORMAT(name),
                       buffer_string(&known));
}

bool record_applies(RecordReader *reader, bool *applies) {
    Text stage = reader->subject->module->stage.name;
    const bool valid = record_text(reader, reader->record, "stage", OPTIONAL, &stage);
    *applies = valid && text_equal(stage, reader->subject->module->stage.name);
    return valid;
}

static void index_symbols(RecordSubject *subject) {
    const Unit *unit = subject->unit;
    subject->listings = ARENA_ARRAY(subject->arena, Listing *, unit->item_count);
    for (uint32_t i = 0; i < unit->item_count; i++)
        interner_add(subject->arena, &subject->symbols, unit->items[i].symbol);
}

bool record_function(RecordReader *reader, const char *key, uint32_t *item) {
    RecordSubject *subject = reader->subject;
    Text symbol = {0};
    if (!record_text(reader, reader->record, key, REQUIRED, &symbol))
        return false;
    if (!subject->listings)
        index_symbols(subject);
    *item = interner_find(&subject->symbols, symbol);
    if (*item == TABLE_NONE || subject->unit->items[*item].kind != ITEM_FUNCTION)
        return record_fail(reader, "%.*s defines no function '%.*s'",
                           TEXT_FORMAT(subject->module->path), TEXT_FORMAT(symbol));
    if (subject->listings[*item])
        return true;
    Listing *listing = ARENA_NEW(subject->arena, Listing);
    if (!subject->unit->reader->list(subject->arena, subject->unit, *item, listing, &(Metrics){0},
                                     reader->error))
        return false;
    subject->listings[*item] = listing;
    return true;
}

bool record_statement(RecordReader *reader, const json_t *number, uint32_t item,
                      StatementId *statement) {
    const RecordSubject *subject = reader->subject;
    const uint32_t count = subject->listings[item]->statement_count;
    if (json_integer_value(number) < 1 || json_integer_value(number) > count)
        return record_fail(reader, "expected a statement of '%.*s' in %.*s, from 1 to %u",
                           TEXT_FORMAT(subject->unit->items[item].symbol),
                           TEXT_FORMAT(subject->module->path), count);
    *statement = (StatementId)json_integer_value(number) - 1;
    return true;
}

/* A plugin that gets one thing wrong gets it wrong in every record. */
static void note_fault(RecordReader *reader) {
    reader->fault_count++;
    if (reader->fault_count > MOST_FAULTS + 1)
        return;
    if (reader->fault_count > MOST_FAULTS)
        record_fail(reader, "more records from here on are faulty, and are skipped too");
    problem_add(reader->problem_arena, reader->problems, reader->file, reader->error);
}

/* Sets the reader's record, or NULL, and its kind. */
static void parse_line(Arena *tree, RecordReader *reader, Text line) {
    const Source source = {.path = reader->file->path.bytes, .text = line};
    reader->record = json_parse_source(tree, &source, reader->error);
    reader->kind = RECORD_DAMAGED;
    unsigned kind = 0;
    if (!reader->record)
        reader->error->line = reader->line;
    else if (record_choice(reader, "record", REQUIRED, kind_names, RECORD_DAMAGED, &kind))
        reader->kind = kind;
}

static bool check_header(RecordReader *reader) {
    uint64_t version = 0;
    if (reader->kind != RECORD_HEADER)
        return record_fail(reader, "expected {\"record\": \"header\", \"version\": %d} first",
                           RECORDS_VERSION);
    if (!record_count(reader, reader->record, "version", REQUIRED, &version))
        return false;
    if (version != RECORDS_VERSION)
        return record_fail(reader, "this irlens reads only version %d of records", RECORDS_VERSION);
    return true;
}

/* Most lines are steps, which the reading for code need not parse. */
static bool is_plainly_step(Text line) {
    return text_skip(&line, "{\"record\":") && text_starts_with(text_trim(line), "\"step\"");
}

/* False for a fault of the file as such, after which nothing more is read. */
static bool read_lines(RecordReader *reader, Text content, bool runs, RecordHandler handler,
                       void *context) {
    Source source;
    if (!source_decode(reader->subject->arena, reader->file->path.bytes, content, &source,
                       reader->error))
        return false;
    bool has_header = false;
    for (Text rest = source.text, line; text_split(&rest, '\n', &line);) {
        reader->line++;
        if (!text_trim(line).length || (has_header && !runs && is_plainly_step(line)))
            continue;
        SCOPED(arena_release) Arena tree = {0};
        parse_line(&tree, reader, line);
        if (!has_header || reader->kind == RECORD_HEADER) {
            if (!check_header(reader))
                return false;
            has_header = true;
        } else if (record_is_about_runs(reader->kind) == runs && !handler(reader, context)) {
            note_fault(reader);
        }
    }
    return true;
}

void records_read(RecordReader *reader, Text content, bool runs, RecordHandler handler,
                  void *context) {
    WORKING_ON_FILE(reader->file->path);
    if (!read_lines(reader, content, runs, handler, context) && runs)
        note_fault(reader);
}
