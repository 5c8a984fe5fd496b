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
