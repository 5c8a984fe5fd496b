/* cleanup_options.c: --option NAME=VALUE. */
#include "cmd/cleanup_options.h"

bool arguments_cleanup(const Arguments *arguments, CleanupOptions *options) {
    uint32_t position = 0;
    for (const char *given; (given = arguments_next(arguments, "option", &position));) {
        const Text setting = text_of(given);
        const size_t equals = strcspn(given, "=");
        Error error;
        if (!cleanup_set(options, text_slice(setting, 0, equals), text_from(setting, equals + 1),
                         &error)) {
            usage_error(arguments, "%s", error.message);
            return false;
        }
    }
    return true;
}
