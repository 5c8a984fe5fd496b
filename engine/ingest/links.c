/* links.c: the reader's complaint is dropped, since it may quote the file. */
#include "engine/ingest/links.h"

#include "engine/base/files.h"
#include "engine/formats/reader.h"

static bool is_compiler_output(const char *path) {
    SCOPED(arena_release) Arena scratch = {0};
    Unit unit;
    Error ignored;
    if (!file_is_regular(path) || !unit_read_file(&scratch, path, &unit, &ignored))
        return false;
    if (unit.reader->recognize(unit.source.text) != RECOGNIZED_NO)
        return unit.item_count > 0;
    /* Almost any text can be read as assembly, but not as LLVM IR without unknown syntax. */
    return unit.reader->format->runs_in_vm && unit.item_count > 0 && unit.opaque_count == 0;
}

void links_admit_modules(FileSet *set) {
    for (uint32_t i = 0; i < set->files.count; i++) {
        CommitFile *file = &set->files.items[i];
        if (file->stray_link && file->role == ROLE_MODULE)
            file->stray_link = !is_compiler_output(file->origin);
    }
}
