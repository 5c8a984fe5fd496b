/* units.h: what the wrapper keeps of each compilation and link, from one build to the next. Each
 * compilation has a folder, with the files that are to be archived, its plan and a *record*. */
#pragma once

#include "engine/project/build/build.h"
#include "engine/project/capture/links.h"

/* The module's name within its folder. Its real name depends on the other units. */
#define UNIT_NAME "unit"
#define UNIT_PLAN_NAME "plan"

typedef struct {
    Text folder;
    Compilation unit; /* its object is absolute: a program, if the same command linked that */
    VECTOR(ManifestFile) files;
    VECTOR(TextVector) dependencies; /* by file */
    bool lacks_assembly;             /* gcc could not compile it */
} UnitRecord;

typedef VECTOR(UnitRecord) UnitRecords;

/* A program or a shared library. */
typedef struct {
    Link link;
    bool is_program;
} LinkRecord;

typedef VECTOR(LinkRecord) LinkRecords;

/* ---- units.c. `workspace` is the workspace's folder. */
Text unit_folder(Arena *arena, Text workspace, const Compilation *unit);
bool unit_record_write(const UnitJob *job, Error *error);
/* Sorted by source and object. */
bool unit_records_read(Arena *arena, Text workspace, UnitRecords *records, Error *error);
/* Whether a file that it was compiled from has been written or removed since. */
bool unit_is_stale(const UnitRecord *record);
/* Removes the unit's folder and outdates its object, so that a build which still needs it compiles
 * it. */
bool unit_forget(Text workspace, const UnitRecord *record, Error *error);
bool link_record_write(Text workspace, const LinkRecord *record, Error *error);
/* Of the links whose output still exists, sorted by that. */
bool link_records_read(Arena *arena, Text workspace, LinkRecords *links, Error *error);

/* ---- executables.c */
/* Fills in the manifest's executables from what was linked. The units are named. */
bool executables_from_links(Arena *arena, const Workspace *workspace, const UnitVector *units,
                            Manifest *manifest, Error *error);
