/* snapshot.c: loading through a snapshot's loaders. */
#include "engine/compare/snapshot.h"

bool snapshot_listing(const Snapshot *snapshot, Arena *arena, ItemRef item, Listing *listing,
                      Error *error) {
    *listing = (Listing){0};
    return snapshot->loaders->listing(snapshot->context, arena, item, listing, error);
}

bool snapshot_annotations(const Snapshot *snapshot, Arena *arena, ItemRef item,
                          Annotations *annotations, Error *error) {
    *annotations = (Annotations){0};
    if (!snapshot->loaders->annotations)
        return true;
    return snapshot->loaders->annotations(snapshot->context, arena, item, annotations, error);
}

bool snapshot_profile(const Snapshot *snapshot, Arena *arena, const RunSummary *run,
                      RunProfile *profile, Error *error) {
    *profile = (RunProfile){0};
    if (!snapshot->loaders->profile)
        return true;
    return snapshot->loaders->profile(snapshot->context, arena, run, profile, error);
}

bool snapshot_remarks(const Snapshot *snapshot, Arena *arena, const FileSummary *file,
                      RemarkList *remarks, Error *error) {
    *remarks = (RemarkList){0};
    if (!snapshot->loaders->remarks)
        return true;
    return snapshot->loaders->remarks(snapshot->context, arena, file, remarks, error);
}

bool snapshot_source(const Snapshot *snapshot, Arena *arena, const FileSummary *file, Text name,
                     Text *content, Error *error) {
    *content = (Text){0};
    if (!snapshot->loaders->source)
        return true;
    return snapshot->loaders->source(snapshot->context, arena, file, name, content, error);
}

bool snapshot_known_sources(const Snapshot *snapshot, Arena *arena, const FileSummary *file,
                            KnownSourceList *sources, Error *error) {
    if (!snapshot->loaders->known_sources)
        return true;
    return snapshot->loaders->known_sources(snapshot->context, arena, file, sources, error);
}

bool snapshot_struct_sizes(const Snapshot *snapshot, Arena *arena, const FileSummary *file,
                           StructSizeList *sizes, Error *error) {
    *sizes = (StructSizeList){0};
    if (!snapshot->loaders->struct_sizes)
        return true;
    return snapshot->loaders->struct_sizes(snapshot->context, arena, file, sizes, error);
}

static const SnapshotDump *dump_with_label(const Snapshot *snapshot, Text module, Text label) {
    SCOPED(arena_release) Arena scratch = {0};
    const Text path =
        snapshot->dumps.count ? pass_history_path(&scratch, module, label) : (Text){0};
    for (uint32_t i = 0; i < snapshot->dumps.count; i++)
        if (text_equal(snapshot->dumps.items[i].path, path))
            return &snapshot->dumps.items[i];
    return NULL;
}

const SnapshotDump *snapshot_find_dump(const Snapshot *snapshot, const FileSummary *file) {
    const SnapshotDump *dump =
        file->derived ? NULL : dump_with_label(snapshot, file->module, file->stage.label);
    if (dump || file->derived)
        return dump;
    dump = dump_with_label(snapshot, file->module, TEXT(""));
    for (const FileSummary *other = snapshot->files;
         dump && other < snapshot->files + snapshot->file_count; other++)
        if (text_equal(other->module, file->module) && other->stage.format == file->stage.format &&
            !other->derived && stage_compare(&other->stage, &file->stage) > 0)
            return NULL;
    return dump;
}
