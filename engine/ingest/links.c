/* links.c: the reader's complaint is dropped, since it may quote the file. */
#include "engine/ingest/links.h"

#include "engine/base/files.h"
#include "engine/formats/reader.h"

/* Any text with a label can pass for assembly, so the format must also be recognized. */
static bool is_compiler_output(const char *path) {
    SCOPED(arena_release) Arena scratch = {0};
    Unit unit;
    Error ignored;
    if (!file_is_regular(path) || !unit_read_file(&scratch, path, &unit, &ignored))
        return false;
    return unit.item_count > 0 && unit.reader->recognize(unit.source.text) != RECOGNIZED_NO;
}

void links_admit_modules(FileSet *set) {
    for (uint32_t i = 0; i < set->files.count; i++) {
        CommitFile *file = &set->files.items[i];
        if (file->stray_link && file->role == ROLE_MODULE)
            file->stray_link = !is_compiler_output(file->origin);
    }
}
