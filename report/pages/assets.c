/* assets.c: the files that pages load. Data is written as scripts, because a page that is opened
 * from file:// may load a script but may not fetch JSON. */
#include "engine/base/json_writer.h"
#include "report/pages/pages.h"

void assets_bundle(const Templates *templates, const char *ending, bool stepper, Buffer *out) {
    for (uint32_t i = 0; i < templates->count; i++) {
        const Text name = text_of(templates->items[i].name);
        if (text_ends_with(name, ending) && text_starts_with(name, "stepper") == stepper)
            buffer_add_text(out, templates->items[i].content);
    }
}

/* Each module is [name, stage, functions], and each function [whole name, short name, page,
 * symbol]. The symbol is left out if it is the whole name. */
static void add_names(const Site *site, Buffer *out) {
    JsonWriter json = {.out = out, .line_depth = 1};
    SCOPED(arena_release) Arena arena = {0};
    buffer_add_string(out, "irlens.receiveNames(");
    json_open_array(&json, NULL);
    for (uint32_t i = 0; i < site->comparison->modules.count; i++) {
        const ModulePair *module = &site->comparison->modules.items[i];
        json_open_array(&json, NULL);
        json_put_text(&json, NULL, module->module);
        json_put_text(&json, NULL, module->stage);
        json_open_array(&json, NULL);
        for (uint32_t j = 0; j < module->pair_count; j++) {
            const SiteEntry *entry = &site->entries[module->first_pair + j];
            if (!entry_has_page(entry))
                continue;
            const ItemSummary *item = entry->item.item;
            json_open_array(&json, NULL);
            json_put_text(&json, NULL, item->display);
            json_put_text(&json, NULL, short_name_of(&arena, &site->short_names, item->display));
            json_put_text(&json, NULL, entry->path);
            if (!text_equal(item->symbol, item->display))
                json_put_text(&json, NULL, item->symbol);
            json_close_array(&json);
        }
        json_close_array(&json);
        json_close_array(&json);
    }
    json_close_array(&json);
    buffer_add_string(out, ");\n");
}

bool assets_write(const Site *site, Error *error) {
    static const struct {
        const char *path, *ending;
        bool stepper;
    } bundles[] = {
        {"assets/irlens.css", ".css", false},
        {"assets/irlens.js", ".js", false},
        {"assets/stepper.css", ".css", true},
        {"assets/stepper.js", ".js", true},
    };
    for (size_t i = 0; i < COUNT_OF(bundles); i++) {
        SCOPED(buffer_release) Buffer bundle = {0};
        assets_bundle(site->templates, bundles[i].ending, bundles[i].stepper, &bundle);
        if (!site_write(site, text_of(bundles[i].path), buffer_text(&bundle), error))
            return false;
    }
    const Text icon = templates_find(site->templates, "icon.svg")->content;
    if (!site_write(site, TEXT("assets/icon.svg"), icon, error))
        return false;
    if (!site->comparison) /* the index of a range of commits has no names to search */
        return true;
    SCOPED(buffer_release) Buffer names = {0};
    add_names(site, &names);
    return site_write(site, TEXT("assets/names.js"), buffer_text(&names), error);
}
