/* output.c: a path joins the list before its file is written, so that even an interrupted report
 * leaves nothing that the next one does not know. */
#include "report/site/output.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "engine/base/table.h"
#include "report/paths.h"

#define LIST_NAME "irlens-files.txt"

struct Output {
    Arena arena;
    Text folder, list_path, earlier;
    FILE *list;
    pthread_mutex_t lock;
    Interner written;
};

static bool read_earlier(Output *output, Error *error) {
    if (file_exists(output->list_path.bytes))
        return file_read(&output->arena, output->list_path.bytes, &output->earlier, error);
    const Text index = path_join(&output->arena, output->folder, TEXT(PAGE_INDEX));
    Text content;
    if (!index.bytes)
        return error_memory(error);
    if (!file_exists(index.bytes))
        return true;
    return file_read(&output->arena, index.bytes, &content, error) &&
           (text_contains(content, "name=\"generator\" content=\"irlens\"") ||
            error_at(error, (Location){index.bytes, 0, 0},
                     "irlens did not write this page; choose another folder with --out"));
}

static bool start(Output *output, const char *folder, Error *error) {
    output->folder = arena_copy_text(&output->arena, text_of(folder));
    output->list_path = path_join(&output->arena, output->folder, TEXT(LIST_NAME));
    if (output->arena.failed)
        return error_memory(error);
    if (!folder_create(folder, error) || !read_earlier(output, error))
        return false;
    output->list = fopen(output->list_path.bytes, "ae");
    return output->list || error_system(error, output->list_path.bytes, "write");
}

Output *output_open(const char *folder, Error *error) {
    Arena arena = {0};
    Output *output = ARENA_NEW(&arena, Output);
    if (!output) {
        error_memory(error);
        return NULL;
    }
    *output = (Output){.arena = arena, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (start(output, folder, error))
        return output;
    output_close(output);
    return NULL;
}

bool output_has(Output *output, Text path) {
    pthread_mutex_lock(&output->lock);
    const bool found = interner_find(&output->written, path) != TABLE_NONE;
    pthread_mutex_unlock(&output->lock);
    return found;
}

static bool enlist(Output *output, Text path, bool *is_new, Error *error) {
    const uint32_t count = output->written.texts.count;
    const uint32_t number = interner_add_copy(&output->arena, &output->written, path);
    *is_new = number == count;
    if (number == TABLE_NONE)
        return error_memory(error);
    if (*is_new && (fprintf(output->list, "%.*s\n", TEXT_FORMAT(path)) < 0 || fflush(output->list)))
        return error_system(error, output->list_path.bytes, "write");
    return true;
}

bool output_write(Output *output, Text path, Text content, Error *error) {
    bool is_new;
    pthread_mutex_lock(&output->lock);
    const bool listed = enlist(output, path, &is_new, error);
    pthread_mutex_unlock(&output->lock);
    if (!listed || !is_new)
        return listed;
    SCOPED(buffer_release) Buffer whole = {0};
    buffer_format(&whole, "%s/%.*s", output->folder.bytes, TEXT_FORMAT(path));
    const char *name = buffer_string(&whole);
    const bool written = whole.failed ? error_memory(error) : file_write(name, content, error);
    buffer_release(&whole);
    return written;
}

/* Whether each folder on the way is a real one, since a link could lead out of the report. */
static bool is_below_real_folders(char *whole, size_t folder_length) {
    bool real = true;
    for (char *slash = whole + folder_length; real && (slash = strchr(slash + 1, '/'));) {
        struct stat status;
        *slash = 0;
        real = lstat(whole, &status) == 0 && S_ISDIR(status.st_mode);
        *slash = '/';
    }
    return real;
}

static bool remove_stale(Output *output, Text path, Error *error) {
    char *whole =
        (char *)arena_format(&output->arena, "%s/%.*s", output->folder.bytes, TEXT_FORMAT(path))
            .bytes;
    if (!whole)
        return error_memory(error);
    if (!path_stays_inside(path) || !is_below_real_folders(whole, output->folder.length))
        return true;
    if (unlink(whole) != 0 && errno != ENOENT && errno != EISDIR)
        return error_system(error, whole, "remove");
    for (char *slash; (slash = strrchr(whole, '/')) > whole + output->folder.length;) {
        *slash = 0;
        if (rmdir(whole) != 0)
            break;
    }
    return true;
}

static int compare_paths(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

bool output_finish(Output *output, Error *error) {
    for (Text rest = output->earlier, path; text_split(&rest, '\n', &path);)
        if (path.length && !output_has(output, path) && !remove_stale(output, path, error))
            return false;
    TextVector *paths = &output->written.texts;
    VECTOR_SORT(paths, compare_paths);
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < paths->count; i++)
        buffer_format(&list, "%.*s\n", TEXT_FORMAT(paths->items[i]));
    const bool written = list.failed
                             ? error_memory(error)
                             : file_write(output->list_path.bytes, buffer_text(&list), error);
    buffer_release(&list);
    return written;
}

void output_close(Output *output) {
    if (!output)
        return;
    if (output->list)
        fclose(output->list);
    Arena arena = output->arena;
    arena_release(&arena);
}
