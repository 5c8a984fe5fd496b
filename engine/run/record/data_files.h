/* data_files.h: the files beside an inputs file, in which a recording keeps its large buffers and
 * copies of what the program read. Each is named after its content, so it is there once. */
#pragma once

#include "engine/model/cases/cases.h"

/* Start with the first two members. It borrows the contents. */
typedef struct {
    Arena *arena;
    Text folder; /* relative to the inputs file */
    Interner paths;
    TextVector contents; /* by path, and not compressed */
} DataFiles;

/* Gives its path. */
Text data_files_add(DataFiles *files, Text content, bool compresses);
/* Empty for a path that was not added. */
Text data_files_content(const DataFiles *files, Text path);
/* Gives a file to each of the case's buffers that is large, and takes it from each that is not. */
void data_files_take_buffers(DataFiles *files, Case *subject);
BufferLoader data_files_loader(DataFiles *files);
/* The paths of those that the cases name, each with its bytes for the disk. */
CasePairList data_files_pack(const DataFiles *files, const CaseFile *cases);

/* Adds the paths that a case names, those of its files and of its named buffers. */
void data_files_list(Arena *arena, const Case *subject, Interner *paths);
/* Whether a file's name is one that data_files_add gives. */
bool data_file_is_named(Text name);
