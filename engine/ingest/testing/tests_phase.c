/* tests_phase.c: the phase that stores the runs of native tests. */
#include "engine/base/files.h"
#include "engine/ingest/phases.h"
#include "engine/store/write.h"

static bool store_test(const Ingest *ingest, const TestRun *test, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    PreparedRun run;
    /* With no key, no later commit takes the run over. */
    if (!store_prepare_run(ingest->store, &arena, &test->summary, (Digest){0}, test->profile,
                           TEXT(""), &run, error))
        return false;
    return store_add_run(ingest->store, &ingest->part, &run, error);
}

/* Each shard has its own share of them, and so its own file. */
static bool archive_earlier_tests(const Ingest *ingest, const EarlierTests *tests, Error *error) {
    SCOPED(arena_release) Arena arena = {0};
    SCOPED(buffer_release) Buffer packed = {0};
    earlier_tests_pack(tests, &packed);
    const Text name = arena_format(&arena, "irlens-earlier-tests-%u", ingest->request->shard);
    PreparedFile file = {.path = path_join(&arena, ingest->part.config, name),
                         .role = ROLE_EARLIER_TESTS,
                         .outside = true};
    if (!store_prepare_blob(ingest->store, &arena, buffer_text(&packed), &file.content, error))
        return false;
    return store_add_file(ingest->store, &ingest->part, &file, error);
}

bool phase_tests(Ingest *ingest, Error *error) {
    const IngestRequest *request = ingest->request;
    for (uint32_t i = 0; request->tests && i < request->tests->count; i++)
        if (!store_test(ingest, &request->tests->items[i], error))
            return false;
    if (!request->earlier_tests || !request->earlier_tests->commit.length)
        return true;
    return archive_earlier_tests(ingest, request->earlier_tests, error);
}
