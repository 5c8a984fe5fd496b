/* listing_fuzz.c: any bytes are safe to demangle, and to unpack as a listing's four parts, which
 * the byte 0xfe separates. */
#include "engine/listing/encoding.h"
#include "engine/listing/names.h"
#include "engine/listing/print.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Buffer out = {0};
    Text rest = {(const char *)data, size}, parts[LISTING_PART_COUNT] = {0};
    names_filter(rest, true, &out);
    (void)name_key(&arena, rest);
    (void)name_display(&arena, rest);
    for (int i = 0; i < LISTING_PART_COUNT; i++)
        text_split(&rest, '\xfe', &parts[i]);
    Listing listing;
    CodeHashes hashes;
    Printer printer;
    Error error;
    if (listing_unpack(&arena, parts, &listing, &error)) {
        listing_hash(&listing, &hashes);
        printer_start(&arena, &listing, &cleanup_defaults, SPELLING_CLEANED, &printer);
        printer_add_listing(&printer, &out);
    }
    buffer_release(&out);
    arena_release(&arena);
    return 0;
}
