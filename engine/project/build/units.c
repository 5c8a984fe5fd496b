/* units.c: writes and reads the records of compilations and links. */
#include "engine/project/build/units.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/packing.h"

#define RECORD_NAME "record"

Text unit_folder(Arena *arena, Text workspace, const Compilation *unit) {
    const Digest key = digest_combine(digest_of(unit->source), digest_of(unit->object));
    return arena_format(arena, "%s/units/%s", workspace.bytes, digest_hex(key).digits);
}

static void pack_words(Buffer *out, const TextVector *words) {
    pack_unsigned(out, words->count);
    for (uint32_t i = 0; i < words->count; i++)
        pack_text(out, words->items[i]);
}

static Text unpack_word(Arena *arena, Unpacker *in) {
    return arena_copy_text(arena, unpack_text(in));
}

static TextVector unpack_words(Arena *arena, Unpacker *in) {
    TextVector words = {0};
    for (uint32_t left = unpack_count(in); left > 0; left--)
        words_add(arena, &words, unpack_word(arena, in));
    return words;
}

#define FILE_TEXTS(file)                                                                           \
    { &(file).path, &(file).stage, &(file).compiler, &(file).flags, &(file).cpu, &(file).note }

bool unit_record_write(const UnitJob *job, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer out = {0};
    const Compilation *unit = job->unit;
    pack_text(&out, unit->directory);
    pack_text(&out, unit->source);
    pack_text(&out, unit->object);
    pack_words(&out, &unit->arguments);
    pack_unsigned(&out, job->failure.length > 0);
    pack_unsigned(&out, job->files.count);
    for (uint32_t i = 0; i < job->files.count; i++) {
        const Text *const texts[] = FILE_TEXTS(job->files.items[i]);
        for (size_t j = 0; j < COUNT_OF(texts); j++)
            pack_text(&out, *texts[j]);
        pack_words(&out, &job->dependencies.items[i]);
    }
    const Text path = path_join(&arena, job->staging->folder, TEXT(RECORD_NAME));
    return file_write(path.bytes, buffer_text(&out), error);
}

static UnitRecord unpack_record(Arena *arena, Unpacker *in) {
    UnitRecord record = {0};
    record.unit.directory = unpack_word(arena, in);
    record.unit.source = unpack_word(arena, in);
    record.unit.object = unpack_word(arena, in);
    record.unit.arguments = unpack_words(arena, in);
    record.lacks_assembly = unpack_unsigned(in);
    for (uint32_t left = unpack_count(in); left > 0; left--) {
        ManifestFile file = {0};
        Text *const texts[] = FILE_TEXTS(file);
        for (size_t j = 0; j < COUNT_OF(texts); j++)
            *texts[j] = unpack_word(arena, in);
        VECTOR_PUSH(arena, &record.files, file);
        VECTOR_PUSH(arena, &record.dependencies, unpack_words(arena, in));
    }
    return record;
}

/* The absolute paths of the records in a folder of the workspace. */
static bool list_records(Arena *arena, Text workspace, const char *name, TextVector *paths,
                         Error *error) {
    const Text folder = path_join(arena, workspace, text_of(name));
    TextVector names = {0};
    if (folder_exists(folder.bytes) && !folder_list(arena, folder.bytes, &names, error))
        return false;
    for (uint32_t i = 0; i < names.count; i++)
        if (text_ends_with(names.items[i], RECORD_NAME))
            words_add(arena, paths, path_join(arena, folder, names.items[i]));
    return true;
}

static int compare_records(const void *left, const void *right) {
    const Compilation *first = &((const UnitRecord *)left)->unit;
    const Compilation *second = &((const UnitRecord *)right)->unit;
    const int order = text_compare(first->source, second->source);
    return order ? order : text_compare(first->object, second->object);
}

bool unit_records_read(Arena *arena, Text workspace, UnitRecords *records, Error *error) {
    TextVector paths = {0};
    if (!list_records(arena, workspace, "units", &paths, error))
        return false;
    for (uint32_t i = 0; i < paths.count; i++) {
        SCOPED(arena_release) Arena content = {0};
        Unpacker in = {0};
        if (!file_read(&content, paths.items[i].bytes, &in.rest, error))
            return false;
        UnitRecord record = unpack_record(arena, &in);
        record.folder = arena_copy_text(arena, path_folder(paths.items[i]));
        /* One that was cut short has no object yet, and will be compiled again. */
        if (!in.failed && record.files.count)
            VECTOR_PUSH(arena, records, record);
    }
    VECTOR_SORT(records, compare_records);
    return true;
}

static bool is_newer_or_gone(Text path, const struct timespec *time) {
    struct stat status;
    if (stat(path.bytes, &status) != 0)
        return true;
    if (status.st_mtim.tv_sec != time->tv_sec)
        return status.st_mtim.tv_sec > time->tv_sec;
    return status.st_mtim.tv_nsec > time->tv_nsec;
}

bool unit_is_stale(const UnitRecord *record) {
    SCOPED(arena_release) Arena arena = {0};
    struct stat status;
    if (stat(path_join(&arena, record->folder, TEXT(RECORD_NAME)).bytes, &status) != 0)
        return true;
    const TextVector *paths = &record->dependencies.items[0];
    for (uint32_t i = 0; i < paths->count; i++)
        if (is_newer_or_gone(paths->items[i], &status.st_mtim))
            return true;
    return is_newer_or_gone(record->unit.source, &status.st_mtim);
}

bool unit_forget(Text workspace, const UnitRecord *record, Error *error) {
    /* make may do without an object that is missing, but never with one that is too old. */
    static const struct timespec long_ago[] = {{.tv_sec = 1}, {.tv_sec = 1}};
    const Compilation *unit = &record->unit;
    const bool is_own = path_is_within(unit->object, workspace);
    if (is_own && file_exists(unit->source.bytes))
        utimensat(AT_FDCWD, unit->object.bytes, long_ago, AT_SYMLINK_NOFOLLOW);
    else if (is_own)
        unlink(unit->object.bytes);
    return folder_remove(record->folder.bytes, error);
}

bool link_record_write(Text workspace, const LinkRecord *record, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer out = {0};
    pack_text(&out, record->link.output);
    pack_unsigned(&out, record->is_program);
    pack_words(&out, &record->link.inputs);
    pack_words(&out, &record->link.whole_archives);
    const Text path = arena_format(&arena, "%s/links/%s." RECORD_NAME, workspace.bytes,
                                   digest_hex(digest_of(record->link.output)).digits);
    return file_write(path.bytes, buffer_text(&out), error);
}

static int compare_links(const void *left, const void *right) {
    return text_compare(((const LinkRecord *)left)->link.output,
                        ((const LinkRecord *)right)->link.output);
}

bool link_records_read(Arena *arena, Text workspace, LinkRecords *links, Error *error) {
    TextVector paths = {0};
    if (!list_records(arena, workspace, "links", &paths, error))
        return false;
    for (uint32_t i = 0; i < paths.count; i++) {
        Unpacker in = {0};
        if (!file_read(arena, paths.items[i].bytes, &in.rest, error))
            return false;
        LinkRecord record = {.link.output = unpack_word(arena, &in)};
        record.is_program = unpack_unsigned(&in);
        record.link.inputs = unpack_words(arena, &in);
        record.link.whole_archives = unpack_words(arena, &in);
        if (!in.failed && file_exists(record.link.output.bytes))
            VECTOR_PUSH(arena, links, record);
    }
    VECTOR_SORT(links, compare_links);
    return true;
}
