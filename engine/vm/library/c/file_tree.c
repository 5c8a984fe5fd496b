/* file_tree.c: the tree is a list of whole paths. */
#include "engine/vm/library/c/file_tree.h"

#include <errno.h>

#include "engine/base/files.h"

enum { CREATION_LIMIT = 4096, NAME_LIMIT = 4096 };

static bool refuse(Vm *vm, int number) {
    guest_fail(vm, number);
    return false;
}

static Text whole_path(Arena *arena, Text folder, Text name) {
    if (!text_starts_with(name, "/"))
        name = arena_format(arena, "%.*s/%.*s", TEXT_FORMAT(folder), TEXT_FORMAT(name));
    Text path = path_normalize(arena, name);
    while (text_starts_with(path, "/../"))
        path = text_from(path, strlen("/.."));
    return text_is(path, "/..") ? TEXT("/") : path;
}

static Text folder_of(Text path) {
    const char *slash = memrchr(path.bytes, '/', path.length);
    return text_slice(path, 0, GREATER((size_t)(slash - path.bytes), 1));
}

static File *file_at(const FileTree *tree, Text path) {
    for (uint32_t i = tree->files.count; i-- > 0;)
        if (text_equal(tree->files.items[i]->path, path))
            return tree->files.items[i];
    return NULL;
}

static File *add_file(Vm *vm, FileTree *tree, Text path, FileKind kind) {
    File *file = host_state(vm, sizeof *file);
    HOST_PUSH(vm, &tree->files, file);
    *file = (File){.kind = kind,
                   .number = tree->files.count,
                   .path = arena_copy_text(host_arena(vm), path),
                   .content = TEXT("")};
    return file;
}

static File *add_given(Vm *vm, FileTree *tree, Interner *folders, Arena *scratch, VmFile given) {
    const Text path = whole_path(scratch, TEXT("/"), given.name);
    const bool is_folder = text_ends_with(given.name, "/");
    for (Text folder = is_folder ? path : folder_of(path);
         interner_find(folders, folder) == TABLE_NONE; folder = folder_of(folder)) {
        interner_add(scratch, folders, folder);
        add_file(vm, tree, folder, FILE_FOLDER);
    }
    if (is_folder)
        return file_at(tree, path);
    File *file = add_file(vm, tree, path, text_is(path, "/dev/null") ? FILE_NULL : FILE_REGULAR);
    file->content = given.content;
    file->was_named_absolutely = text_starts_with(given.name, "/");
    return file;
}

FileTree *file_tree(Vm *vm) {
    Library *library = host_library(vm);
    if (library->file_tree)
        return library->file_tree;
    FileTree *tree = host_state(vm, sizeof *tree);
    tree->current_folder = TEXT("/");
    SCOPED(arena_release) Arena scratch = {0};
    Interner folders = {0};
    add_given(vm, tree, &folders, &scratch, (VmFile){TEXT("/tmp/"), TEXT("")});
    add_given(vm, tree, &folders, &scratch, (VmFile){TEXT("/dev/null"), TEXT("")});
    const VmOptions *options = host_options(vm);
    tree->given = ARENA_ARRAY(host_arena(vm), File *, options->file_count);
    for (uint32_t i = 0; i < options->file_count; i++)
        tree->given[i] = add_given(vm, tree, &folders, &scratch, options->files[i]);
    library->file_tree = tree;
    return tree;
}

/* Gives the whole path of a name whose folder exists. */
static bool resolve(Vm *vm, Arena *arena, const File *from, Text name, Text *path) {
    const FileTree *tree = file_tree(vm);
    if (name.length >= NAME_LIMIT)
        return refuse(vm, ENAMETOOLONG);
    if (!name.length || (from && !from->path.length))
        return refuse(vm, ENOENT);
    *path = whole_path(arena, from ? from->path : tree->current_folder, name);
    File *folder = file_at(tree, folder_of(*path));
    if (!folder || folder->kind != FILE_FOLDER)
        return refuse(vm, folder ? ENOTDIR : ENOENT);
    folder->was_found = true;
    return true;
}

File *file_find(Vm *vm, const File *from, Text name) {
    SCOPED(arena_release) Arena scratch = {0};
    Text path;
    if (!resolve(vm, &scratch, from, name, &path))
        return NULL;
    File *file = file_at(file_tree(vm), path);
    if (!file || (file->kind != FILE_FOLDER && text_ends_with(name, "/"))) {
        refuse(vm, file ? ENOTDIR : ENOENT);
        return NULL;
    }
    file->was_found = true;
    return file;
}

static File *create_at(Vm *vm, Text path, FileKind kind) {
    FileTree *tree = file_tree(vm);
    if (tree->created_count == CREATION_LIMIT) {
        vm_stop(vm, OUTCOME_UNSUPPORTED, "creating more than %d files", CREATION_LIMIT);
        return NULL;
    }
    tree->created_count++;
    return add_file(vm, tree, path, kind);
}

File *file_create_unnamed(Vm *vm, FileKind kind) { return create_at(vm, TEXT(""), kind); }

File *file_create(Vm *vm, const File *from, Text name, FileKind kind) {
    SCOPED(arena_release) Arena scratch = {0};
    Text path;
    if (!resolve(vm, &scratch, from, name, &path))
        return NULL;
    if (file_at(file_tree(vm), path)) {
        refuse(vm, EEXIST);
        return NULL;
    }
    File *file = create_at(vm, path, kind);
    if (file)
        file->was_named_absolutely = text_starts_with(name, "/");
    return file;
}

Text file_name_within(const File *folder, const File *file) {
    if (file == folder || !file->path.length || !text_equal(folder_of(file->path), folder->path))
        return TEXT("");
    return text_from(file->path, folder->path.length + (folder->path.length > 1));
}

bool file_remove(Vm *vm, File *file) {
    const FileTree *tree = file_tree(vm);
    if (text_is(file->path, "/"))
        return refuse(vm, EBUSY);
    for (uint32_t i = 0; file->kind == FILE_FOLDER && i < tree->files.count; i++)
        if (file_name_within(file, tree->files.items[i]).length) {
            tree->files.items[i]->was_found = true;
            return refuse(vm, ENOTEMPTY);
        }
    file->path.length = 0;
    return true;
}

static bool lies_below(Text path, Text folder) {
    return path.length > folder.length && path.bytes[folder.length] == '/' &&
           text_equal(text_slice(path, 0, folder.length), folder);
}

bool file_rename(Vm *vm, File *file, Text name) {
    const FileTree *tree = file_tree(vm);
    SCOPED(arena_release) Arena scratch = {0};
    const Text old = file->path;
    Text path;
    if (!resolve(vm, &scratch, NULL, name, &path))
        return false;
    File *replaced = file_at(tree, path);
    if (replaced == file)
        return true;
    if (lies_below(path, old) || text_is(old, "/"))
        return refuse(vm, EINVAL);
    if (replaced && (replaced->kind == FILE_FOLDER) != (file->kind == FILE_FOLDER))
        return refuse(vm, file->kind == FILE_FOLDER ? ENOTDIR : EISDIR);
    if (replaced && !file_remove(vm, replaced))
        return false;
    for (uint32_t i = 0; i < tree->files.count; i++) {
        File *moved = tree->files.items[i];
        if (moved != file && !lies_below(moved->path, old))
            continue;
        moved->path = arena_format(host_arena(vm), "%.*s%.*s", TEXT_FORMAT(path),
                                   TEXT_FORMAT(text_from(moved->path, old.length)));
        moved->was_named_absolutely = text_starts_with(name, "/");
        moved->was_found = true;
        host_count_bytes(vm, moved->path.length);
    }
    return true;
}

/* Storage is looked up each time, since a guest that guesses its address could unmap it. */
Text file_content(Vm *vm, const File *file) {
    if (!file->storage)
        return file->content;
    return text_slice(memory_rest(vm, file->storage), 0, file->content.length);
}

bool file_write_at(Vm *vm, File *file, uint64_t position, Text bytes) {
    const uint64_t end = position + bytes.length, length = file->content.length;
    const VmAddress old = file->storage;
    if (end > file->capacity) {
        const Text content = file_content(vm, file);
        const uint64_t capacity = greatest(end, length + length / 2);
        const VmAddress storage = memory_allocate(vm, OBJECT_LIBRARY, capacity, 0);
        if (!storage)
            return false;
        memory_write(vm, storage, content.bytes, content.length);
        file->storage = storage;
        file->capacity = capacity;
    }
    if (position > length)
        guest_fill(vm, file->storage + length, 0, position - length);
    file->content.length = greatest(length, end);
    if (!memory_write(vm, file->storage + position, bytes.bytes, bytes.length))
        return false;
    /* The old storage goes last, since the bytes to write could lie in it. */
    if (old != file->storage)
        return memory_free(vm, OBJECT_LIBRARY, old);
    return true;
}

bool file_resize(Vm *vm, File *file, int64_t length) {
    if (file->kind != FILE_REGULAR || length < 0)
        return refuse(vm, file->kind == FILE_FOLDER ? EISDIR : EINVAL);
    /* Writing the last byte fills the gap before it with zeros. */
    if ((uint64_t)length > file->content.length &&
        !file_write_at(vm, file, (uint64_t)length - 1, (Text){"", 1}))
        return refuse(vm, ENOSPC);
    file->content.length = (uint64_t)length;
    return true;
}

VmFileList vm_files(Vm *vm, Arena *arena) {
    const FileTree *tree = file_tree(vm);
    VmFileList list = {0};
    for (uint32_t i = 0; i < tree->files.count; i++) {
        const File *file = tree->files.items[i];
        if (file->path.length && file->kind == FILE_REGULAR)
            VECTOR_PUSH(arena, &list,
                        (VmFile){text_from(file->path, !file->was_named_absolutely),
                                 file_content(vm, file)});
    }
    return list;
}

bool vm_file_was_used(Vm *vm, uint32_t index) { return file_tree(vm)->given[index]->was_found; }
