/* roots.h: the root of an instability of types: the last place in the user's own source that it
 * comes through. That is a statement, or the declaration of a field or global that one reads. */
#pragma once

#include "engine/compare/rules/statements.h"

typedef struct Root {
    enum {
        ROOT_FOREIGN, /* it never comes through the user's source */
        ROOT_OWN,
        ROOT_PROVEN, /* a declaration, or a function that the commit edited */
    } strength;
    const ItemPair *pair; /* the function of the statement */
    StatementId statement;
    Text file;
    uint32_t line;
    Text declared;    /* what is declared there; or empty */
    Text explanation; /* a sentence */
    EditedLine edit;
} Root;

/* Follows the instability that starts at a statement into the callees that return it. The texts
 * live in the judge's arena. */
bool root_find(Judge *judge, const ItemPair *pair, const LoadedCode *code, StatementId start,
               Root *root);
/* Equal for roots on one line of one module. */
uint64_t root_key(const Root *root);
