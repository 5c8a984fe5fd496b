/* guest_load.c: which modules make up the program that the interpreter runs. */
#include "cmd/guest.h"

#include "cmd/terminal.h"
#include "engine/base/files.h"
#include "engine/fileset/naming.h"

typedef struct {
    Arena *arena;
    VECTOR(VmUnit) units;
    Interner loaded; /* resolved paths, so that FILE may also lie in a linked folder */
    Error error;
} Loader;

typedef enum { JOIN_ALWAYS, JOIN_UNLESS_PROGRAM, JOIN_IF_NEEDED } Joining;

static bool classify(Loader *loader, Text name, CommitFile *file) {
    bool known;
    *file = (CommitFile){.path = name};
    return naming_classify(loader->arena, &(TextVector){0}, file, &known) ||
           error_memory(&loader->error);
}

static bool load_unit(Loader *loader, const char *path, Text name, Joining joining) {
    const Text resolved = path_resolve(loader->arena, path);
    CommitFile file;
    if (resolved.bytes && interner_find(&loader->loaded, resolved) != TABLE_NONE)
        return true;
    const LlvmModule *module = llvm_load_file(loader->arena, path, &loader->error);
    if (!module || !classify(loader, name, &file))
        return false;
    const LlvmGlobal *main = llvm_find_global(module, TEXT("main"));
    const bool optional =
        joining == JOIN_IF_NEEDED || (joining == JOIN_UNLESS_PROGRAM && main && main->defined);
    return (VECTOR_PUSH(loader->arena, &loader->units,
                        (VmUnit){module, file.module, file.stage, optional}) &&
            interner_add(loader->arena, &loader->loaded, resolved) != TABLE_NONE) ||
           error_memory(&loader->error);
}

static bool load_file(Loader *loader, const char *path, Joining joining) {
    return load_unit(loader, path, path_base_name(text_of(path)), joining);
}

/* A folder may hold each module at several stages, so those of FILE's stage come first. */
static bool load_folder(Loader *loader, const char *folder) {
    TextVector names = {0};
    if (!folder_list(loader->arena, folder, &names, &loader->error))
        return false;
    for (int any_stage = 0; any_stage < 2; any_stage++) {
        bool found = false;
        for (uint32_t i = 0; i < names.count; i++) {
            CommitFile file;
            if (!classify(loader, names.items[i], &file))
                return false;
            const bool llvm = text_ends_with(file.stage, "ll") || text_ends_with(file.stage, "bc");
            if (!llvm || (!any_stage && !text_equal(file.stage, loader->units.items[0].stage)))
                continue;
            const Text path = path_join(loader->arena, text_of(folder), names.items[i]);
            if (!path.bytes)
                return error_memory(&loader->error);
            if (!load_unit(loader, path.bytes, names.items[i], JOIN_UNLESS_PROGRAM))
                return false;
            found = true;
        }
        if (found)
            return true;
    }
    return error_at(&loader->error, (Location){folder}, "there is no .ll or .bc file to link");
}

static bool load_companions(Loader *loader, const char *path) {
    TextVector paths = {0};
    bool exact = true;
    if (!manifest_companions(loader->arena, path, &paths, &exact, &loader->error))
        return false;
    for (uint32_t i = 0; i < paths.count; i++)
        if (!load_file(loader, paths.items[i].bytes, exact ? JOIN_ALWAYS : JOIN_IF_NEEDED))
            return false;
    return true;
}

static bool load_all(Loader *loader, const Arguments *arguments) {
    const char *path = arguments->operands[0];
    if (!load_file(loader, path, JOIN_ALWAYS))
        return false;
    if (!arguments_value(arguments, "link", NULL))
        return load_companions(loader, path);
    for (uint32_t position = 0; (path = arguments_next(arguments, "link", &position));)
        if (!(folder_exists(path) ? load_folder(loader, path)
                                  : load_file(loader, path, JOIN_ALWAYS)))
            return false;
    return true;
}

bool guest_load(const Arguments *arguments, Guest *guest) {
    Loader loader = {arguments->arena};
    *guest = (Guest){0};
    if (load_all(&loader, arguments))
        *guest =
            (Guest){vm_link(loader.arena, loader.units.items, loader.units.count, &loader.error),
                    loader.units.items, loader.units.count};
    return guest->program || !print_error(&loader.error);
}

const VmFunction *guest_main(const Guest *guest) {
    const VmFunction *main = vm_find_function(guest->program, 0, TEXT("main"));
    Error error;
    if (!main) {
        error_at(&error, (Location){guest->units[0].module->source.path},
                 "there is no 'main' to run; to call another function, give --inputs");
        print_error(&error);
    }
    return main;
}
