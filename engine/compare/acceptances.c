/* acceptances.c: looks findings up among the acceptances of the settings and of the store. */
#include "engine/compare/acceptances.h"

#include "engine/base/table.h"
#include "engine/store/acceptances.h"

typedef struct {
    Interner ids;
    TextVector reasons; /* by number in ids */
} Reasons;

static void add_reason(Arena *arena, Reasons *reasons, Text id, Text reason) {
    if (interner_add(arena, &reasons->ids, id) == reasons->reasons.count)
        VECTOR_PUSH(arena, &reasons->reasons, reason);
}

static Reasons reasons_of(Arena *arena, const Settings *settings) {
    Reasons reasons = {0};
    for (uint32_t i = 0; i < settings->accepted.count; i++)
        add_reason(arena, &reasons, settings->accepted.items[i].id,
                   settings->accepted.items[i].reason);
    return reasons;
}

static void mark(const Reasons *reasons, FindingList *findings) {
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        uint32_t found = interner_find(&reasons->ids, finding->id);
        if (found == TABLE_NONE)
            found = interner_find(&reasons->ids, finding->folded_under);
        finding->accepted = found == TABLE_NONE ? (Text){0} : reasons->reasons.items[found];
    }
}

bool acceptances_mark(Arena *arena, Store *store, const Settings *settings, FindingList *findings,
                      Error *error) {
    if (findings->count == 0)
        return true;
    AcceptanceList stored;
    if (!store_load_acceptances(store, arena, &stored, error))
        return false;
    Reasons reasons = reasons_of(arena, settings);
    for (uint32_t i = 0; i < stored.count; i++)
        add_reason(arena, &reasons, stored.items[i].finding, stored.items[i].reason);
    mark(&reasons, findings);
    return true;
}

void acceptances_mark_by_settings(Arena *arena, const Settings *settings, FindingList *findings) {
    const Reasons reasons = reasons_of(arena, settings);
    mark(&reasons, findings);
}
