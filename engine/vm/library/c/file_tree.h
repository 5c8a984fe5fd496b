/* file_tree.h: the guest's files and folders, which exist only in its memory. At the start they are
 * the case's own with the folders above them, /tmp and /dev/null. The current folder is "/". */
#pragma once

#include "engine/vm/library/library.h"

typedef enum { FILE_REGULAR, FILE_FOLDER, FILE_PIPE, FILE_NULL } FileKind;

typedef struct {
    FileKind kind;
    uint32_t number; /* its inode */
    Text path;       /* absolute and normalized; empty if it has none, or is removed */
    bool was_named_absolutely, was_found;
    Text content;
    /* Once written, content lies in this object, so that it counts against the memory limit. */
    VmAddress storage;
    uint64_t capacity;
    uint32_t readers, writers; /* of a pipe */
} File;

typedef struct FileTree {
    VECTOR(File *) files;
    File **given; /* by their index in the options */
    uint32_t created_count;
    Text current_folder;
} FileTree;

FileTree *file_tree(Vm *vm);

/* Where these fail they set the guest's errno, and give NULL or false. A relative name starts from
 * the folder `from`, or from the current one if that is NULL. */

File *file_find(Vm *vm, const File *from, Text name);
/* It must not exist, and its folder must. */
File *file_create(Vm *vm, const File *from, Text name, FileKind kind);
File *file_create_unnamed(Vm *vm, FileKind kind);
/* Descriptors that have it open still work. */
bool file_remove(Vm *vm, File *file);
bool file_rename(Vm *vm, File *file, Text name);

/* The name of a file within that folder; empty if it lies elsewhere. */
Text file_name_within(const File *folder, const File *file);
Text file_content(Vm *vm, const File *file);
bool file_write_at(Vm *vm, File *file, uint64_t position, Text bytes);
bool file_resize(Vm *vm, File *file, int64_t length);
