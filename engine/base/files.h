/* files.h: whole files, folders and paths. Texts that are returned end with a zero byte. */
#pragma once

#include "engine/base/error.h"
#include "engine/base/vector.h"

/* The largest input, before or after decompression. Offsets into one fit 32 bits. */
#define FILE_SIZE_LIMIT ((size_t)1 << 30)

/* Also reads pipes and devices. */
bool file_read(Arena *arena, const char *path, Text *content, Error *error);
/* Creates missing parent folders. */
bool file_write(const char *path, Text content, Error *error);
bool file_exists(const char *path);
bool file_is_regular(const char *path); /* no pipe or device */
bool folder_exists(const char *path);
bool folder_create(const char *path, Error *error); /* with its parents */
/* A new, private folder under TMPDIR; remove it with folder_remove. NULL on failure. */
const char *folder_create_temporary(Arena *arena, Error *error);
/* Removes a folder and all in it, without following links. */
bool folder_remove(const char *path, Error *error);
/* Appends the paths, relative to folder and sorted by bytes, of the regular files below it.
 * Links are followed, but not into a folder's own ancestors; folders named ".git" are skipped. */
bool folder_list(Arena *arena, const char *folder, TextVector *paths, Error *error);

Text path_base_name(Text path);    /* after the last slash */
Text path_folder(Text path);       /* before the last slash; "." if there is none */
Text path_extension(Text path);    /* after the base name's last dot; empty if it has none */
Text path_without_gzip(Text path); /* less a final ".gz", in either case */
/* name alone if it is absolute or folder is empty. bytes is NULL if memory runs out. */
Text path_join(Arena *arena, Text folder, Text name);
/* Without "." and doubled slashes, and with "name/.." folded; the disk is not consulted. */
Text path_normalize(Arena *arena, Text path);
/* Absolute and free of links; bytes is NULL if there is no such file. */
Text path_resolve(Arena *arena, const char *path);
/* Whether path is relative and has no ".." step, so that it stays below any folder. */
bool path_stays_inside(Text path);
