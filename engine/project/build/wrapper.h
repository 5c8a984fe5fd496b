/* wrapper.h: irlens in the place of a C or C++ compiler, which a build starts through a link in its
 * toolbox. */
#pragma once

#include "engine/base/error.h"

/* What the compiler would have printed and returned. */
typedef struct {
    Buffer output, messages;
    int status;
} WrapperResult;

void wrapper_result_release(WrapperResult *result);

/* The link through which this process was started, or NULL if it was started as irlens. */
const char *wrapper_link(void);
/* words ends with NULL, and leaves out the program. Where the command is handed to another compiler
 * as it is, this process becomes that one. False for a failure that is not the compiler's. */
bool wrapper_run(const char *link, char *const *words, WrapperResult *result, Error *error);
