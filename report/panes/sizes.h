/* sizes.h: the part of a binary's page that tells its size. */
#pragma once

#include "report/pages/pages.h"

/* Sets `sections` and `symbols`, and adds trends. Does nothing for a module that is no binary. */
void sizes_describe(Page *page, const ModuleWork *work);
