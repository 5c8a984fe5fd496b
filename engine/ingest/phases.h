/* phases.h: the phases of an ingest, and what they share. ingest.c has their table. */
#pragma once

#include "engine/ingest/ingest.h"
#include "engine/run/linker.h"
#include "engine/store/derivation.h"

enum { LARGEST_SOURCE = 64 << 20 };

typedef struct {
    Arena *arena;
    Store *store;
    FileSet *set;
    const IngestRequest *request;
    IngestResult *result;
    CommitPart part;
    CommitId base;                   /* or NO_COMMIT */
    SourceReferenceList *references; /* by file, once the modules are derived */
    const char *plugin_folder;       /* holds what plugins wrote until the ingest ends; or NULL */
    Linker linker;                   /* from phase_runs on */
    Interner told;                   /* the messages of result->errors */
} Ingest;

/* Adds a copy to result->errors, unless that has the message: a companion's mistake is found once
 * for each stage of its module. */
void ingest_report(Ingest *ingest, const Problem *problem);
void ingest_report_error(Ingest *ingest, const CommitFile *file, const Error *error);

/* Names the commit and chooses its base: fills result->commit and base. */
bool phase_identify(Ingest *ingest, Error *error);
/* After judging: later commits that were stored first get this one as their base. */
bool phase_successors(Ingest *ingest, Error *error);
/* Runs the plugins of the settings, and adds the files that they write to the inputs. */
bool phase_plugins(Ingest *ingest, Error *error);
/* Archives every file of the share, and derives the modules among them. */
bool phase_files(Ingest *ingest, Error *error);
/* Archives the sources that debug info names. */
bool phase_sources(Ingest *ingest, Error *error);
/* Archives which output is older than its sources, and which compiled files were passed over. */
bool phase_provenance(Ingest *ingest, Error *error);
/* Runs each case at every stage of its module that the VM can run. A run that depends on nothing
 * that changed is taken over from the base. */
bool phase_runs(Ingest *ingest, Error *error);
/* After the runs: specializes for each case that has known arguments or leads to a hint. */
bool phase_residuals(Ingest *ingest, Error *error);
/* After the runs: stores the history that each dump of passes tells, with the pass at fault for
 * each case whose stages disagree. */
bool phase_passes(Ingest *ingest, Error *error);
/* Stores the runs that plugin records describe. */
bool phase_supplied_runs(Ingest *ingest, Error *error);
/* Stores the runs of native tests, if the request has any. */
bool phase_tests(Ingest *ingest, Error *error);
