/* residual.h: the panel that tells how a function was partially evaluated. The statements of the
 * original code in it have ids such as "o0s12", for the first function. */
#pragma once

#include "report/panes/code.h"

/* Adds an item to `residual` if subject is a function that irlens specialized. */
bool residual_describe(Page *page, const Subject *subject, Error *error);
