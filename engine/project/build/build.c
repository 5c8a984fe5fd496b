/* build.c: recognizes a project's build system, and runs it with the toolbox in its PATH. */
#include "engine/project/build/build.h"

#include "engine/base/files.h"
#include "engine/project/build/cargo.h"
#include "engine/project/build/systems.h"

static bool recognize(const Workspace *workspace, const BuildOptions *options, BuildKind *kind,
                      Error *error) {
    const char *source = workspace->source.bytes;
    if (options->command)
        *kind = BUILD_CUSTOM;
    else if (folder_holds(source, "CMakeLists.txt"))
        *kind = BUILD_CMAKE;
    else if (folder_holds(source, "meson.build"))
        *kind = BUILD_MESON;
    else if (folder_holds(source, "Cargo.toml"))
        *kind = BUILD_CARGO;
    else
        return error_in_file(error, workspace->project.bytes,
                             "found no CMakeLists.txt, meson.build or Cargo.toml here; say how to "
                             "build and test, as in --build make --test 'make check'");
    return true;
}

/* Objects of another clang or irlens would not fit their plans or each other. */
static bool start_afresh_if_needed(const Builder *builder, Error *error) {
    const Workspace *workspace = builder->workspace;
    const char kind = (char)builder->build->kind;
    const Digest digest =
        digest_combine(toolbox_digest(&builder->toolbox), digest_of((Text){&kind, 1}));
    if (builder_remembers(builder, "tools", digest))
        return true;
    if (!builder_forget_units(builder, true, error))
        return false;
    static const char *const folders[] = {"units", "links", "runtime", "build", "memos"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const Text folder = path_join(builder->arena, workspace->folder, text_of(folders[i]));
        if (!folder_remove(folder.bytes, error))
            return false;
    }
    return builder_remember(builder, "tools", digest, error);
}

static bool run_build_system(Builder *builder, Error *error) {
    if (builder->build->kind == BUILD_CMAKE)
        return build_with_cmake(builder, error);
    if (builder->build->kind == BUILD_MESON)
        return build_with_meson(builder, error);
    return build_with_command(builder, error);
}

bool project_build(Arena *arena, const Workspace *workspace, const BuildOptions *options,
                   Build *build, Error *error) {
    *build = (Build){0};
    if (!recognize(workspace, options, &build->kind, error))
        return false;
    if (build->kind == BUILD_CARGO)
        return cargo_build(arena, workspace, options, build, error);
    Builder builder = {.arena = arena, .workspace = workspace, .options = options, .build = build};
    if (!toolbox_install(arena, workspace, options->clang, &builder.toolbox, &build->environment,
                         error))
        return false;
    if (!start_afresh_if_needed(&builder, error))
        return false;
    if (!run_build_system(&builder, error))
        return false;
    if (build->failure.length)
        return true;
    if (!build_collect(arena, workspace, options, build, error))
        return false;
    /* With --build ./configure, the test command may do all the compiling. */
    return build->kind == BUILD_CUSTOM || build_check_output(workspace, build, error);
}

bool build_check_output(const Workspace *workspace, const Build *build, Error *error) {
    if (build->units.count)
        return true;
    return error_in_file(error, workspace->project.bytes,
                         "the build compiled no C or C++ with a compiler that it found in PATH; "
                         "where it names one as /usr/bin/gcc, have it say gcc, as in "
                         "--build 'make CC=gcc'");
}
