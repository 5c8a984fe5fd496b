/* functions_json.c: every function's status and figures, as docs/functions.schema.json describes.
 * They are apart from report.json, which stays small enough to print. */
#include "report/diff_json.h"
#include "report/pages/pages.h"

bool functions_json_write(const Site *site, Error *error) {
    SCOPED(buffer_release) Buffer out = {0};
    JsonWriter json = {.out = &out, .line_depth = 2};
    json_open_object(&json, NULL);
    json_put_text(&json, "commit", site->verdict->commit);
    json_put_optional(&json, "base", site->verdict->base);
    json_open_array(&json, "functions");
    for (uint32_t i = 0; i < site->comparison->pairs.count; i++) {
        const SiteEntry *entry = &site->entries[i];
        if (!entry->pair->after.item || entry->item.item->kind != ITEM_FUNCTION)
            continue;
        json_open_object(&json, NULL);
        diff_json_pair(&json, site->comparison, entry->pair);
        json_put_optional(&json, "page", entry->path);
        diff_json_metrics(&json, "metrics", entry->item.item);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    buffer_add_byte(&out, '\n');
    return site_write(site, TEXT(PAGE_FUNCTIONS_JSON), buffer_text(&out), error);
}
