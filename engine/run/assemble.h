/* assemble.h: the one way in which modules become a program, for every command.
 *
 * A program starts from its *home* module. *Required* modules join whole, constructors and all:
 * the home's other files, those that the inputs file lists under `link`, the objects and shared
 * libraries of a captured executable, and those that the user named. Any other module of the home's
 * pool is *optional*: like a member of an archive, it joins only if it defines what a joined module
 * declares. */
#pragma once

#include "engine/run/cases/run_case.h"
#include "engine/run/linker.h"

typedef struct {
    LinkModule *home;
    const CaseFile *cases;    /* that the program is for; NULL to run main */
    LinkModule *const *named; /* further required modules */
    uint32_t named_count;
    bool has_chosen_pool; /* the user gave all its modules, so a captured executable may use them
                             too */
    /* Of another commit, whose test modules and home take the place of this one's; or NULL. */
    const Linker *old_tests;
} ProgramRequest;

typedef struct {
    CaseProgram program;
    Digest digest;        /* of its modules */
    bool home_unreadable; /* why it could not be assembled */
} LinkedProgram;

/* After linker_prepare, on any thread. The program lives in arena and borrows from the linker.
 * An unreadable module other than the home is left out. */
bool program_assemble(Arena *arena, const Linker *linker, const ProgramRequest *request,
                      LinkedProgram *linked, Error *error);
