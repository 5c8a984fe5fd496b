/* derivation.h: all that irlens derives from one file of compiler output. It is keyed by a digest
 * of its inputs and irlens's version of deriving, so commits share it and nothing is derived twice.
 * One worker builds it item by item; the writing thread then adds it. */
#pragma once

#include "engine/listing/listing.h"
#include "engine/model/annotations.h"
#include "engine/model/remark.h"
#include "engine/store/store.h"

typedef struct Derivation Derivation;
typedef VECTOR(SourceReference) SourceReferenceList;

/* If *found, there is nothing to build: attach the key. references, which may be NULL, then gets
 * what derivation_finish was given, so that sources can be archived without reading the file. */
bool store_find_derivation(Store *store, Arena *arena, Digest key, bool *found,
                           SourceReferenceList *references, Error *error);

/* It lives in arena, compressed, and keeps nothing of the arguments below. */
Derivation *derivation_start(Store *store, Arena *arena, Digest key, uint32_t version);
/* In the file's order. annotations may be NULL. */
bool derivation_add_item(Derivation *derivation, const ItemSummary *item, const Listing *listing,
                         const Annotations *annotations, Error *error);
bool derivation_add_remarks(Derivation *derivation, RemarkList remarks, Error *error);
/* Any other blob, under a name of the caller's choice. */
bool derivation_add_extra(Derivation *derivation, const char *kind, Text content, Error *error);
/* Takes the file's format, compiler, target, cpu, flags, problem, note and opaque_count.
 * references may be NULL. */
bool derivation_finish(Derivation *derivation, const FileSummary *file,
                       const SourceReferenceList *references, Error *error);

/* Does nothing if its key is stored by now. */
bool store_add_derivation(Store *store, const Derivation *derivation, Error *error);
