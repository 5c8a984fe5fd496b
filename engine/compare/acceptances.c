/* acceptances.c: looks findings up among the store's acceptances. */
#include "engine/compare/acceptances.h"

#include "engine/base/table.h"
#include "engine/store/acceptances.h"

bool acceptances_mark(Arena *arena, Store *store, FindingList *findings, Error *error) {
    if (findings->count == 0)
        return true;
    AcceptanceList acceptances = {0};
    if (!store_load_acceptances(store, arena, &acceptances, error))
        return false;
    Interner ids = {0};
    for (uint32_t i = 0; i < acceptances.count; i++)
        interner_add(arena, &ids, acceptances.items[i].finding);
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        uint32_t found = interner_find(&ids, finding->id);
        if (found == TABLE_NONE)
            found = interner_find(&ids, finding->folded_under);
        finding->accepted = found == TABLE_NONE ? (Text){0} : acceptances.items[found].reason;
    }
    return true;
}
