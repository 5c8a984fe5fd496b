/* data_files.c: a file is called HASH.bin, or HASH.bin.gz if it is compressed. */
#include "engine/run/record/data_files.h"

#include "engine/base/compress.h"
#include "engine/run/record/snapshot.h"

enum { NAME_DIGITS = 16 };

Text data_files_add(DataFiles *files, Text content, bool compresses) {
    const Text path =
        arena_format(files->arena, "%.*s/%.*s.bin%s", TEXT_FORMAT(files->folder), NAME_DIGITS,
                     digest_hex(digest_of(content)).digits, compresses ? ".gz" : "");
    if (interner_add(files->arena, &files->paths, path) == files->contents.count)
        VECTOR_PUSH(files->arena, &files->contents, content);
    return path;
}

bool data_file_is_named(Text name) {
    for (size_t i = 0; i < LESSER(name.length, NAME_DIGITS); i++)
        if (byte_hex_value(name.bytes[i]) < 0)
            return false;
    const Text extension = text_from(name, NAME_DIGITS);
    return text_is(extension, ".bin") || text_is(extension, ".bin.gz");
}

Text data_files_content(const DataFiles *files, Text path) {
    const uint32_t number = interner_find(&files->paths, path);
    return number == TABLE_NONE ? TEXT("") : files->contents.items[number];
}

void data_files_take_buffers(DataFiles *files, Case *subject) {
    for (uint32_t i = 0; i < case_named_buffer_count(subject); i++) {
        CaseBuffer *buffer = case_named_buffer(subject, i);
        const bool is_large = buffer->pattern.length > LARGEST_PLAIN_BUFFER;
        buffer->file = is_large ? data_files_add(files, buffer->pattern, true) : TEXT("");
    }
}

static bool load(void *files, Text path, Text *pattern, Error *error) {
    (void)error;
    *pattern = data_files_content(files, path);
    return true;
}

BufferLoader data_files_loader(DataFiles *files) { return (BufferLoader){load, files}; }

void data_files_list(Arena *arena, const Case *subject, Interner *paths) {
    for (uint32_t i = 0; i < subject->files.count; i++)
        interner_add(arena, paths, subject->files.items[i].value);
    for (uint32_t i = 0; i < subject->buffer_files.count; i++)
        interner_add(arena, paths, subject->buffer_files.items[i].name);
    for (uint32_t i = 0; i < case_named_buffer_count(subject); i++)
        interner_add(arena, paths, case_named_buffer(subject, i)->file);
}

CasePairList data_files_pack(const DataFiles *files, const CaseFile *cases) {
    Interner named = {0};
    for (uint32_t i = 0; i < cases->cases.count; i++)
        data_files_list(files->arena, &cases->cases.items[i], &named);
    CasePairList packed = {0};
    for (uint32_t i = 0; i < files->contents.count; i++) {
        CasePair file = {files->paths.texts.items[i], files->contents.items[i]};
        if (interner_find(&named, file.name) == TABLE_NONE)
            continue;
        if (text_ends_with(file.name, ".gz"))
            file.value = compress_gzip(files->arena, file.value);
        VECTOR_PUSH(files->arena, &packed, file);
    }
    return packed;
}
