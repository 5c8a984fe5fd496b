/* read.h: what one commit holds. Everything is checked against its digest as it is loaded, so
 * damage is an error and never a wrong answer. */
#pragma once

#include "engine/listing/listing.h"
#include "engine/model/annotations.h"
#include "engine/model/remark.h"
#include "engine/model/run.h"
#include "engine/store/store.h"

/* NO_BLOB gives the empty text. */
bool store_load_blob(Store *store, Arena *arena, BlobId blob, Text *content, Error *error);
/* An archived file or source, by the digest of its content. */
bool store_load_content(Store *store, Arena *arena, Digest digest, Text *content, Error *error);

typedef struct {
    Text path;
    FileRole role;
    bool outside;
    CommitPart part;
    Digest content;
    uint64_t size;
    BlobId blob;
} ArchivedFile;

typedef VECTOR(ArchivedFile) ArchivedFileList;

/* Every file of the commit, sorted by path. */
bool store_list_archive(Store *store, Arena *arena, CommitId commit, ArchivedFileList *files,
                        Error *error);

/* The same, but a file that several parts share comes once for each. */
bool store_list_archive_by_part(Store *store, Arena *arena, CommitId commit,
                                ArchivedFileList *files, Error *error);

/* Where an item's code is. */
typedef struct {
    /* Equal for items that are alike in every stored respect: summary, code, names, relative
     * positions and annotations. Only `anchors` and the summary's three positions may differ. */
    Digest identity;
    BlobId code, names, positions, annotations;
    Digest listing_digest, annotations_digest; /* of what those blobs must hold */
    Text anchors;                              /* its LISTING_ANCHORS */
} StoredItem;

typedef struct {
    FileSummary summary; /* without items until store_load_items */
    StoredItem *items;   /* parallel to summary.items */
    CommitPart part;
    Digest key; /* of its derivation: equal keys mean equal items, down to the anchors */
    uint32_t version;
    uint32_t function_count;
    int64_t instructions; /* of all its functions */
    int64_t derivation;
    BlobId blob, sources;
} StoredFile;

typedef VECTOR(StoredFile) StoredFileList;

/* The files that have a derivation, sorted by module, stage and path; no items are loaded. */
bool store_list_files(Store *store, Arena *arena, CommitId commit, StoredFileList *files,
                      Error *error);
bool store_load_items(Store *store, Arena *arena, StoredFile *file, Error *error);
/* Both of the above. */
bool store_load_files(Store *store, Arena *arena, CommitId commit, StoredFileList *files,
                      Error *error);

bool store_load_listing(Store *store, Arena *arena, const StoredItem *item, Listing *listing,
                        Error *error);
/* All zero if the item has none. */
bool store_load_annotations(Store *store, Arena *arena, const StoredItem *item,
                            Annotations *annotations, Error *error);
bool store_load_remarks(Store *store, Arena *arena, const StoredFile *file, RemarkList *remarks,
                        Error *error);
/* Empty if the file has none of that kind. */
bool store_load_extra(Store *store, Arena *arena, const StoredFile *file, const char *kind,
                      Text *content, Error *error);
/* The sources that may be shown beside the file's code; load each with store_load_content. */
bool store_load_source_links(Store *store, Arena *arena, const StoredFile *file,
                             SourceLinkList *links, Error *error);

typedef struct {
    RunSummary summary;
    CommitPart part;
    Digest key;
    BlobId profile, trace; /* packed; for store_load_blob */
} StoredRun;

typedef VECTOR(StoredRun) StoredRunList;

/* Sorted by module, stage and case. */
bool store_load_runs(Store *store, Arena *arena, CommitId commit, StoredRunList *runs,
                     Error *error);
/* Packed; empty if there is no such run, or it has no trace. */
bool store_load_trace(Store *store, Arena *arena, CommitId commit, Text module, Text stage,
                      Text case_name, Text *packed, Error *error);
/* Sorted, each once. */
bool store_load_problems(Store *store, Arena *arena, CommitId commit, ProblemList *problems,
                         Error *error);
