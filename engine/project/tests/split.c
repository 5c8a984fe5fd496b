#include "engine/project/tests/split.h"

bool lister_add_entries(TestLister *lister, const RunnerEntryList *entries, Error *error) {
    (void)error;
    for (uint32_t i = 0; i < entries->count; i++)
        if (!entries->items[i].is_optional)
            lister_add_test(lister, (NativeTest){.name = entries->items[i].name,
                                                 .is_counted = true,
                                                 .startup = NO_TEST,
                                                 .command = entries->items[i].command});
    return true;
}
