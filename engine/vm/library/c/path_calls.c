/* path_calls.c: the calls on the names of files and on folders. Files have no permissions, owners,
 * times or links. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "engine/vm/library/c/files.h"

/* The variant of a row whose path follows a descriptor of the folder that it starts from. */
enum { RELATIVE = 1 };

typedef struct {
    const File *from;
    Text name;
    const uint64_t *rest; /* of the arguments */
} PathArgument;

static bool read_path(Call *call, PathArgument *path) {
    const uint64_t *words = call->words + (call->row->variant == RELATIVE);
    *path = (PathArgument){.name = guest_string(call->vm, words[0]), .rest = words + 1};
    if (call->row->variant != RELATIVE || (int32_t)call->words[0] == AT_FDCWD)
        return true;
    const Descriptor *folder = descriptor_find(call->vm, (int32_t)call->words[0]);
    path->from = folder ? folder->file : NULL;
    return path->from != NULL;
}

static File *file_argument(Call *call, PathArgument *path) {
    return read_path(call, path) ? file_find(call->vm, path->from, path->name) : NULL;
}

static uint64_t status_of(bool succeeded) { return succeeded ? 0 : GUEST_FAILURE; }

static uint64_t c_open(Call *call) {
    const int only_folders = host_is_aarch64(call->vm) ? 040000 : 0200000;
    PathArgument path;
    if (!read_path(call, &path))
        return GUEST_FAILURE;
    const int flags = (int32_t)path.rest[0];
    const File *file = flags & only_folders ? file_find(call->vm, path.from, path.name) : NULL;
    if (file && file->kind != FILE_FOLDER)
        return guest_fail(call->vm, ENOTDIR);
    return (uint64_t)file_open(call->vm, path.from, path.name, flags);
}

static uint64_t c_creat(Call *call) {
    const Text name = guest_string(call->vm, call->words[0]);
    return (uint64_t)file_open(call->vm, NULL, name, OPEN_WRITE | OPEN_CREATE | OPEN_TRUNCATE);
}

/* Replaces the XXXXXX that ends the first argument, and creates that. */
static File *create_temporary(Call *call, FileKind kind) {
    const Text name = guest_string(call->vm, call->words[0]);
    if (!text_ends_with(name, "XXXXXX")) {
        guest_fail(call->vm, EINVAL);
        return NULL;
    }
    char digits[16];
    snprintf(digits, sizeof digits, "%06u",
             file_tree(call->vm)->created_count + host_options(call->vm)->file_count);
    memory_write(call->vm, call->words[0] + name.length - strlen("XXXXXX"), digits,
                 strlen("XXXXXX"));
    return file_create(call->vm, NULL, name, kind);
}

static uint64_t c_mkstemp(Call *call) {
    return (uint64_t)descriptor_open(call->vm, create_temporary(call, FILE_REGULAR), OPEN_BOTH);
}

static uint64_t c_mkdtemp(Call *call) {
    return create_temporary(call, FILE_FOLDER) ? call->words[0] : 0;
}

static uint64_t c_mkdir(Call *call) {
    PathArgument path;
    return status_of(read_path(call, &path) &&
                     file_create(call->vm, path.from, path.name, FILE_FOLDER));
}

static uint64_t c_access(Call *call) { return status_of(file_argument(call, &(PathArgument){0})); }

static uint64_t c_readlink(Call *call) {
    return file_argument(call, &(PathArgument){0}) ? guest_fail(call->vm, EINVAL) : GUEST_FAILURE;
}

static uint64_t c_remove(Call *call) {
    File *file = file_argument(call, &(PathArgument){0});
    return status_of(file && file_remove(call->vm, file));
}

static uint64_t remove_kind(Call *call, bool of_folders) {
    const File *file = file_argument(call, &(PathArgument){0});
    if (file && (file->kind == FILE_FOLDER) != of_folders)
        return guest_fail(call->vm, of_folders ? ENOTDIR : EISDIR);
    return c_remove(call);
}

static uint64_t c_unlink(Call *call) {
    return remove_kind(call, call->row->variant == RELATIVE && call->words[2] & AT_REMOVEDIR);
}

static uint64_t c_rmdir(Call *call) { return remove_kind(call, true); }

static uint64_t c_rename(Call *call) {
    File *file = file_argument(call, &(PathArgument){0});
    return status_of(file && file_rename(call->vm, file, guest_string(call->vm, call->words[1])));
}

static uint64_t c_truncate(Call *call) {
    File *file = file_argument(call, &(PathArgument){0});
    return status_of(file && file_resize(call->vm, file, (int64_t)call->words[1]));
}

static uint32_t mode_of(FileKind kind) {
    static const uint32_t modes[] = {[FILE_REGULAR] = 0100644,
                                     [FILE_FOLDER] = 040755,
                                     [FILE_PIPE] = 010600,
                                     [FILE_NULL] = 020666};
    return modes[kind];
}

/* Fills in a struct stat. file is NULL for a standard stream, which is described as a pipe. */
static uint64_t describe_file(Vm *vm, const File *file, VmAddress status) {
    enum { INODE = 8, SIZE = 48, BLOCK_SIZE = 56 };
    const bool aarch64 = host_is_aarch64(vm);
    const uint64_t struct_size = aarch64 ? 128 : 144, mode = aarch64 ? 16 : 24,
                   links = aarch64 ? 20 : 16;
    guest_fill(vm, status, 0, struct_size);
    store_word(vm, status + INODE, file ? file->number : 0);
    memory_store(vm, status + mode, 4, mode_of(file ? file->kind : FILE_PIPE));
    memory_store(vm, status + links, 4, 1);
    store_word(vm, status + SIZE, file && file->kind == FILE_REGULAR ? file->content.length : 0);
    memory_store(vm, status + BLOCK_SIZE, 4, 4096);
    return 0;
}

static uint64_t c_stat(Call *call) {
    library_flush(call->vm);
    PathArgument path;
    const File *file = file_argument(call, &path);
    return file ? describe_file(call->vm, file, path.rest[0]) : GUEST_FAILURE;
}

static uint64_t c_fstat(Call *call) {
    const Descriptor *descriptor = descriptor_find(call->vm, (int32_t)call->words[0]);
    return descriptor ? describe_file(call->vm, descriptor->file, call->words[1]) : GUEST_FAILURE;
}

/* Into the guest's buffer, or into a new one if it gives none. */
static uint64_t give_path(Vm *vm, Text path, VmAddress buffer) {
    if (!buffer)
        return guest_duplicate(vm, path);
    guest_put_string(vm, buffer, path);
    return buffer;
}

static uint64_t c_getcwd(Call *call) {
    const Text path = file_tree(call->vm)->current_folder;
    if (!call->words[0] || call->words[1] > path.length)
        return give_path(call->vm, path, call->words[0]);
    guest_fail(call->vm, ERANGE);
    return 0;
}

static uint64_t c_realpath(Call *call) {
    const File *file = file_argument(call, &(PathArgument){0});
    return file ? give_path(call->vm, file->path, call->words[1]) : 0;
}

static File *folder_argument(Call *call) {
    File *file = file_argument(call, &(PathArgument){0});
    if (!file || file->kind == FILE_FOLDER)
        return file;
    guest_fail(call->vm, ENOTDIR);
    return NULL;
}

static uint64_t c_chdir(Call *call) {
    const File *folder = folder_argument(call);
    if (folder)
        file_tree(call->vm)->current_folder = folder->path;
    return status_of(folder);
}

/* ---- A DIR is a descriptor's number, and then the struct dirent that was read last. The
 * descriptor's position counts ".", ".." and then all files of the tree. */

enum { ENTRY = 8, ENTRY_LENGTH = 16, ENTRY_KIND = 18, ENTRY_NAME = 19, ENTRY_SIZE = 280 };

static uint64_t start_listing(Vm *vm, int number) {
    const VmAddress listing =
        number < 0 ? 0 : memory_allocate(vm, OBJECT_LIBRARY, ENTRY + ENTRY_SIZE, 0);
    if (listing)
        store_word(vm, listing, (uint64_t)number);
    return listing;
}

static uint64_t c_opendir(Call *call) {
    return start_listing(call->vm, descriptor_open(call->vm, folder_argument(call), OPEN_READ));
}

static uint64_t c_fdopendir(Call *call) { return start_listing(call->vm, (int32_t)call->words[0]); }
static uint64_t c_dirfd(Call *call) { return load_word(call->vm, call->words[0]); }

static uint64_t c_readdir(Call *call) {
    Vm *vm = call->vm;
    const FileTree *tree = file_tree(vm);
    Descriptor *descriptor = descriptor_find(vm, (int64_t)c_dirfd(call));
    while (descriptor && descriptor->file && descriptor->position < tree->files.count + 2) {
        const uint64_t position = descriptor->position++;
        File *file = position < 2 ? descriptor->file : tree->files.items[position - 2];
        const Text name =
            position < 2 ? (Text){"..", position + 1} : file_name_within(descriptor->file, file);
        if (!name.length)
            continue;
        const VmAddress entry = call->words[0] + ENTRY;
        file->was_found = true;
        store_word(vm, entry, file->number);
        memory_store(vm, entry + ENTRY_LENGTH, 2, ENTRY_SIZE);
        memory_store(vm, entry + ENTRY_KIND, 1, mode_of(file->kind) >> 12);
        guest_put_cut(vm, entry + ENTRY_NAME, ENTRY_SIZE - ENTRY_NAME, name);
        return entry;
    }
    return 0;
}

static uint64_t c_rewinddir(Call *call) {
    Descriptor *descriptor = descriptor_find(call->vm, (int64_t)c_dirfd(call));
    if (descriptor)
        descriptor_seek(call->vm, descriptor, 0, SEEK_SET);
    return 0;
}

static uint64_t c_closedir(Call *call) {
    const bool closed = descriptor_close(call->vm, (int64_t)c_dirfd(call));
    memory_free(call->vm, OBJECT_LIBRARY, call->words[0]);
    return status_of(closed);
}

const LibraryRow path_rows[] = {
    {"open|__open_2|__open64_2", c_open},
    {"openat", c_open, RELATIVE},
    {"creat", c_creat},
    {"mkstemp", c_mkstemp},
    {"mkdtemp", c_mkdtemp},
    {"mkdir", c_mkdir},
    {"mkdirat", c_mkdir, RELATIVE},
    {"access|chmod", c_access},
    {"faccessat", c_access, RELATIVE},
    {"readlink", c_readlink},
    {"remove", c_remove},
    {"unlink", c_unlink},
    {"unlinkat", c_unlink, RELATIVE},
    {"rmdir", c_rmdir},
    {"rename", c_rename},
    {"truncate", c_truncate},
    {"stat|lstat", c_stat},
    {"fstatat", c_stat, RELATIVE},
    {"fstat", c_fstat},
    {"getcwd|__getcwd_chk", c_getcwd},
    {"realpath|__realpath_chk", c_realpath},
    {"chdir", c_chdir},
    {"opendir", c_opendir},
    {"fdopendir", c_fdopendir},
    {"dirfd", c_dirfd},
    {"readdir", c_readdir},
    {"rewinddir", c_rewinddir},
    {"closedir", c_closedir},
    {"umask", return_variant, 022},
    {0},
};
