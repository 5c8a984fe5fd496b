/* llvm_fuzz.c: any text is refused as LLVM IR, or else can be listed, specialized and written. */
#include "engine/formats/llvm/reader.h"
#include "engine/rewrite/specialize.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Error error;
    Unit unit = {&llvm_reader};
    const Text text = arena_copy_text(&arena, (Text){(const char *)data, size});
    const bool read = source_decode(&arena, "x.ll", text, &unit.source, &error) &&
                      llvm_reader.read(&arena, &unit, &error);
    for (uint32_t item = 0; read && item < unit.item_count; item++) {
        Listing listing;
        Buffer out = {0};
        const SpecializeRequest request = {llvm_unit_function(&unit, item), .state_limit = 300};
        llvm_reader.list(&arena, &unit, item, &listing, &(Metrics){0}, &error);
        if (request.function)
            specialize(&arena, llvm_unit_module(&unit), &request, &out, &(Residual){0}, &error);
        buffer_release(&out);
    }
    arena_release(&arena);
    return 0;
}
