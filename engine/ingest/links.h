/* links.h: modules that are symbolic links to a file of an unrelated name, as a build cache makes
 * them. Only the content can tell such a file from a private one. */
#pragma once

#include "engine/fileset/fileset.h"

/* Lets each module be read that is a stray link, if it does define functions or globals. */
void links_admit_modules(FileSet *set);
