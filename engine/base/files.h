/* files.h: whole files, folders and paths. Texts that are returned end with a zero byte. */
#pragma once

#include <dirent.h>

#include "engine/base/recovery.h"
#include "engine/base/vector.h"

/* The largest input, before or after decompression. Offsets into one fit 32 bits, and even if it
 * does not compress it fits SQLite's longest value, of 10^9 bytes. */
#define FILE_SIZE_LIMIT ((size_t)900 << 20)

/* Also reads pipes and devices, so it is for what the user named. */
bool file_read(Arena *arena, const char *path, Text *content, Error *error);
/* Refuses pipes and devices, which may never end, but for /dev/null. */
bool file_read_regular(Arena *arena, const char *path, size_t limit, Text *content, Error *error);
/* Calls work on a file of that size. If memory runs out and the file is large, the file is to
 * blame: that is then an ordinary error, so that work on other files can go on. */
bool file_work_on(const char *path, size_t size, Work *work, void *context, Error *error);
/* arena_grow for a file's content, by way of file_work_on. NULL if the file is too large. */
char *file_allocate(Arena *arena, const char *path, char *bytes, size_t old_size, size_t new_size,
                    Error *error);
/* For SCOPED. A negative descriptor is left alone. */
void host_descriptor_close(const int *descriptor);
/* Creates missing parent folders. */
bool file_write(const char *path, Text content, Error *error);
/* As file_write, but a failure leaves the file as it was. */
bool file_replace(const char *path, Text content, Error *error);
bool file_exists(const char *path);     /* or a link to one, even if that is broken */
bool file_is_regular(const char *path); /* no pipe or device */
bool folder_exists(const char *path);
/* Whether the folder has a file or a folder of that name. */
bool folder_holds(const char *folder, const char *name);
bool folder_create(const char *path, Error *error);     /* with its parents */
bool folder_create_for(const char *file, Error *error); /* the one that will hold file */
/* A new, private folder under TMPDIR; remove it with folder_remove. NULL on failure. */
const char *folder_create_temporary(Arena *arena, Error *error);
/* Removes a folder and all in it, without following links. */
bool folder_remove(const char *path, Error *error);
/* For SCOPED: as folder_remove, but ignores failures and never unwinds. *path may be NULL. */
void folder_discard(const char *const *path);
/* For SCOPED, after opendir. *folder may be NULL. */
void folder_close(DIR *const *folder);
/* Appends the paths, relative to folder and sorted by bytes, of the regular files below it.
 * Links are followed, but not into a folder's own ancestors; folders named ".git" are skipped.
 * Fails if links multiply the ways to a folder beyond reason. */
bool folder_list(Arena *arena, const char *folder, TextVector *paths, Error *error);

Text path_base_name(Text path);    /* after the last slash */
Text path_folder(Text path);       /* before the last slash; "." if there is none */
Text path_extension(Text path);    /* after the base name's last dot; empty if it has none */
Text path_without_gzip(Text path); /* less a final ".gz", in either case */
/* name alone if it is absolute or folder is empty. */
Text path_join(Arena *arena, Text folder, Text name);
/* Without ".", "name/.." and doubled slashes; the disk is not consulted. */
Text path_normalize(Arena *arena, Text path);
/* Absolute and free of links; bytes is NULL if there is no such file. */
Text path_resolve(Arena *arena, const char *path);
/* Whether path is folder or lies below it. Both are absolute and normalized. */
bool path_is_within(Text path, Text folder);
/* Whether path is relative and has no ".." component, so that it stays below any folder. */
bool path_stays_inside(Text path);
