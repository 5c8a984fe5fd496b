/* cleanup_options.c: --option NAME=VALUE. */
#include "cmd/cleanup_options.h"

bool arguments_cleanup(const Arguments *arguments, CleanupOptions *options) {
    const TextVector settings = arguments_values(arguments, "option");
    for (uint32_t i = 0; i < settings.count; i++) {
        const Text setting = settings.items[i];
        const size_t equals = strcspn(setting.bytes, "=");
        const Text name = text_slice(setting, 0, equals);
        const Text value = text_from(setting, equals + 1);
        Error error;
        if (!cleanup_set(options, name, value, &error)) {
            usage_error(arguments, "%s", error.message);
            return false;
        }
    }
    return true;
}
