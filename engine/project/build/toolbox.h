/* toolbox.h: the folder of a workspace in which irlens stands in for the compilers. It holds links
 * to irlens under the names cc, g++, clang-19 and so on, and comes first in the build's PATH. */
#pragma once

#include "engine/base/digest.h"
#include "engine/project/build/build.h"
#include "engine/project/capture/compilation.h"

/* A link that takes the compiler as its first argument. */
#define LAUNCHER_NAME "irlens-launch"

enum { OLDEST_COUNTED_CLANG = 14 };

typedef struct {
    Text folder;
    Text workspace; /* its folder */
    Manifest roots; /* holds nothing else */
    Compiler clang;
    bool is_clang_chosen; /* by the user, so that it also replaces another clang */
} Toolbox;

/* Appends to environment what makes a build use the toolbox. Fails without a fit clang. */
bool toolbox_install(Arena *arena, const Workspace *workspace, const char *clang, Toolbox *toolbox,
                     TextVector *environment, Error *error);
/* A compiler's command, such as "ccache /opt/bin/gcc -m32", with the toolbox's link in its place.
 */
bool toolbox_wrap(Arena *arena, const Toolbox *toolbox, Text command, Text *wrapped, Error *error);
/* Differs if objects that were made with another toolbox must be made again. */
Digest toolbox_digest(const Toolbox *toolbox);
void workspace_add_roots(Arena *arena, const Workspace *workspace, Manifest *manifest);

/* ---- For the wrapper. */
bool toolbox_has_link(const char *link);
/* Also takes the toolbox out of this process's PATH. */
bool toolbox_open(Arena *arena, const char *link, Toolbox *toolbox, Error *error);
/* The compiler that a plain build would have run under that name or path. */
bool toolbox_find_compiler(Arena *arena, const Toolbox *toolbox, Text name, Compiler *compiler,
                           Error *error);
