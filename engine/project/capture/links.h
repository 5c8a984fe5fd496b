/* links.h: which modules a linker would take into each program, given a build's link commands. */
#pragma once

#include "engine/project/capture/compilation.h"

typedef struct {
    Text target;       /* what the build calls it */
    Text output;       /* absolute, as the inputs are */
    TextVector inputs; /* objects, and libraries in their order */
    TextVector whole_archives;
} Link;

typedef VECTOR(Link) LinkList;

/* Appends the files among a linker's words, which are relative to folder. */
void link_take_inputs(Arena *arena, Text folder, const TextVector *words, Link *link);
bool link_makes_program(const Link *link);

/* Start with the first three members. */
typedef struct {
    Arena *arena;
    const LinkList *links;
    const UnitVector *units; /* named */
    Interner outputs, objects;
    HandleVector link_of_output;
    VECTOR(HandleVector) units_of_object;
    Interner unknown_objects; /* that a described link takes, and no unit makes */
} LinkGraph;

void link_graph_index(LinkGraph *graph);
/* All that comes into the link's output. */
ManifestExecutable link_graph_describe(LinkGraph *graph, const Link *link);

/* ---- build_folder.c: reads those that CMake or Meson wrote for Ninja or make, if any. */
LinkList build_folder_links(Arena *arena, Text build);
