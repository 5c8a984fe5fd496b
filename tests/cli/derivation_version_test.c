/* derivation_version_test.c: DERIVATION_VERSION changes whenever what is derived does. Otherwise
 * a store would compare an old commit's listings and facts with a new commit's, and report what
 * changed in irlens as a change in the user's code. */
#include "engine/base/files.h"
#include "engine/ingest/derive.h"
#include "tests/support/store.h"

#define DEMO "corpus/commits/2-devectorized/"
#define SAMPLES "tests/data/samples/"

/* Every format, and every kind of file that adds to a module. */
static const char *const samples[] = {
    DEMO "filter.O0.ll",
    "corpus/commits/0-base/mix.O2.ll",
    DEMO "pack.O2.ll",
    DEMO "pack.O2.opt.yaml",
    DEMO "echo.ptx",
    DEMO "echo.ptxas.txt",
    DEMO "response.typed.jlir",
    DEMO "response.typed.records.jsonl",
    SAMPLES "llvm/awkward.ll",
    SAMPLES "mir/amdgcn-generic.mir",
    SAMPLES "mir/x86-64-regalloc.mir",
    SAMPLES "julia/arraysum-opt-src-1.12.jlir",
    SAMPLES "julia/boxed-warntype-1.12.jlir",
    SAMPLES "spirv/scan_opencl.spvasm",
    SAMPLES "ptx/kernels_llvm.ptx",
    SAMPLES "sass/kernels_nvdisasm.sass",
    SAMPLES "gcn/kernels_gfx1100.gcn",
    SAMPLES "asm/text_clang_riscv64.s",
    SAMPLES "asm/text_gcc_intel.s",
    SAMPLES "binary/ledger.objdump",
    SAMPLES "asm/changed/clang_aarch64.a.s",
};

/* All of each derivation but its key and version. The digest of an item list covers each item's
 * listing, annotations and metrics. A blob's digest is that of its content before compression. */
static const char derived_sql[] =
    "SELECT f.path, hex(r.digest), d.format, d.compiler, d.target, d.cpu, d.flags, d.problem,"
    " d.note, d.opaque, (SELECT hex(digest) FROM stored_blob WHERE id = d.layout),"
    " (SELECT hex(digest) FROM stored_blob WHERE id = d.source_references)"
    " FROM stored_file f JOIN stored_derivation d ON d.id = f.derivation"
    " JOIN stored_roster r ON r.id = d.roster ORDER BY 1;"
    "SELECT f.path, e.kind, hex(b.digest)"
    " FROM stored_file f JOIN stored_extra e USING(derivation)"
    " JOIN stored_blob b ON b.id = e.blob ORDER BY 1, 2";

static const char *ingest_samples(void) {
    const char *folder = test_folder();
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const Text name = path_base_name(text_of(samples[i]));
        test_write(folder, test_format("ir/%s", name.bytes), test_read(samples[i]));
    }
    assert_status(IRLENS_IN(folder, "ingest", "ir", "--commit", "samples"), 0);
    return test_format("%s/irlens.db", folder);
}

static void expect_every_format(const char *store) {
#define AS_NAME(name, ...) #name,
    static const char *const names[] = {FORMATS(AS_NAME)};
    const char *derived = test_store_sql(store, "SELECT '<' || format || '>' FROM modules");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strstr(derived, test_format("<%s>", names[i])))
            fail_msg("add a sample of the format '%s' to this test", names[i]);
}

static void test_the_version_fits_what_is_derived(void **state) {
    (void)state;
    const char *store = ingest_samples();
    expect_every_format(store);
    const DigestHex digest = digest_hex(digest_of(text_of(test_store_sql(store, derived_sql))));
    const char *version = test_format("%d:", DERIVATION_VERSION);
    const char *fingerprint = test_format("%s%s", version, digest.digits);
    if (strcmp(fingerprint, DERIVATION_FINGERPRINT) == 0)
        return;
    if (!text_starts_with(TEXT(DERIVATION_FINGERPRINT), version))
        fail_msg("DERIVATION_VERSION has changed. In engine/ingest/derive.h, set "
                 "DERIVATION_FINGERPRINT to \"%s\".",
                 fingerprint);
    fail_msg("What irlens derives has changed. If that is intended, set DERIVATION_VERSION to %d "
             "and DERIVATION_FINGERPRINT to \"%d:%s\" in engine/ingest/derive.h. If only the "
             "samples have changed, keep the version and write \"%s\".",
             DERIVATION_VERSION + 1, DERIVATION_VERSION + 1, digest.digits, fingerprint);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_version_fits_what_is_derived)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
