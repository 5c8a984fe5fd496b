/* output.c: a path joins the list before its file is written, so that even an interrupted report
 * leaves nothing that the next one does not know. */
#include "report/site/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/files.h"
#include "report/paths.h"

#define LIST_NAME "irlens-files.txt"

static Output *lock_output(Output *output) {
    pthread_mutex_lock(&output->lock);
    return output;
}

static void unlock_output(Output *const *output) { pthread_mutex_unlock(&(*output)->lock); }

static bool read_earlier(Output *output, Error *error) {
    if (file_exists(output->list_path.bytes))
        return file_read(&output->arena, output->list_path.bytes, &output->earlier, error);
    /* Without a list, only the page itself can tell whether it may be overwritten. */
    const Text index = path_join(&output->arena, output->folder, TEXT(PAGE_INDEX));
    if (!file_exists(index.bytes))
        return true;
    Text content;
    if (!file_read(&output->arena, index.bytes, &content, error))
        return false;
    if (!text_contains(content, "name=\"generator\" content=\"irlens\""))
        return error_in_file(error, index.bytes,
                             "irlens did not write this page; choose another folder with --out");
    return true;
}

bool output_open(Output *output, const char *folder, Error *error) {
    *output = (Output){.lock = PTHREAD_MUTEX_INITIALIZER};
    output->folder = arena_copy_text(&output->arena, text_of(folder));
    output->list_path = path_join(&output->arena, output->folder, TEXT(LIST_NAME));
    if (!folder_create(folder, error))
        return false;
    if (!read_earlier(output, error))
        return false;
    output->list = fopen(output->list_path.bytes, "ae");
    if (!output->list)
        return error_system(error, output->list_path.bytes, "write");
    return true;
}

bool output_has(Output *output, Text path) {
    SCOPED(unlock_output) Output *locked = lock_output(output);
    return interner_find(&locked->written, path) != TABLE_NONE;
}

static bool add_to_list(Output *output, Text path, bool *is_new, Error *error) {
    SCOPED(unlock_output) Output *locked = lock_output(output);
    const uint32_t count = locked->written.texts.count;
    *is_new = interner_add_copy(&locked->arena, &locked->written, path) == count;
    if (!*is_new)
        return true;
    fwrite(path.bytes, 1, path.length, locked->list);
    fputc('\n', locked->list);
    if (fflush(locked->list) != 0 || ferror(locked->list))
        return error_system(error, locked->list_path.bytes, "write");
    return true;
}

static void add_whole_path(const Output *output, Text path, Buffer *out) {
    buffer_format(out, "%s/%.*s", output->folder.bytes, TEXT_FORMAT(path));
}

bool output_write(Output *output, Text path, Text content, Error *error) {
    bool is_new;
    if (!add_to_list(output, path, &is_new, error))
        return false;
    if (!is_new)
        return true;
    SCOPED(buffer_release) Buffer whole = {0};
    add_whole_path(output, path, &whole);
    return file_write(buffer_string(&whole), content, error);
}

/* Whether each folder on the way is a real one, since a link could lead out of the report. */
static bool is_below_real_folders(char *whole, size_t folder_length) {
    char *below = whole + folder_length + 1;
    for (char *slash = strchr(below, '/'); slash; slash = strchr(slash + 1, '/')) {
        struct stat status;
        *slash = 0;
        const bool real = lstat(whole, &status) == 0 && S_ISDIR(status.st_mode);
        *slash = '/';
        if (!real)
            return false;
    }
    return true;
}

/* Removes the folders above a removed file, as far as they are empty. Cuts `whole` short. */
static void remove_empty_folders(char *whole, size_t folder_length) {
    const char *top = whole + folder_length;
    for (char *slash = strrchr(whole, '/'); slash > top; slash = strrchr(whole, '/')) {
        *slash = 0;
        if (rmdir(whole) != 0)
            return;
    }
}

static bool remove_stale(const Output *output, Text path, Error *error) {
    SCOPED(buffer_release) Buffer name = {0};
    add_whole_path(output, path, &name);
    char *whole = (char *)buffer_string(&name);
    /* Anybody may have edited the list. */
    if (!path_stays_inside(path) || !is_below_real_folders(whole, output->folder.length))
        return true;
    if (unlink(whole) != 0 && errno != ENOENT && errno != EISDIR)
        return error_system(error, whole, "remove");
    remove_empty_folders(whole, output->folder.length);
    return true;
}

static int compare_paths(const void *left, const void *right) {
    return text_compare(*(const Text *)left, *(const Text *)right);
}

bool output_finish(Output *output, Error *error) {
    for (Text rest = output->earlier, path; text_split(&rest, '\n', &path);) {
        if (!path.length || output_has(output, path))
            continue;
        if (!remove_stale(output, path, error))
            return false;
    }
    /* Sorted, the list does not depend on which thread came first. */
    TextVector *paths = &output->written.texts;
    VECTOR_SORT(paths, compare_paths);
    SCOPED(buffer_release) Buffer list = {0};
    for (uint32_t i = 0; i < paths->count; i++)
        buffer_format(&list, "%.*s\n", TEXT_FORMAT(paths->items[i]));
    return file_write(output->list_path.bytes, buffer_text(&list), error);
}

void output_release(Output *output) {
    if (output->list)
        fclose(output->list);
    arena_release(&output->arena);
}
