/* parting.c: a parting, packed. */
#include "engine/facts/parting.h"

#include "engine/facts/run_packing.h"

static void pack_side(const PartingSide *side, Buffer *out) {
    run_place_pack(&side->place, out);
    pack_unsigned(out, side->step);
    pack_text(out, side->iteration);
    pack_text(out, side->value);
}

static void unpack_side(Unpacker *unpacker, PartingSide *side) {
    side->place = run_place_unpack(unpacker);
    side->step = unpack_unsigned(unpacker);
    side->iteration = unpack_text(unpacker);
    side->value = unpack_text(unpacker);
}

void parting_pack(const Parting *parting, Buffer *out) {
    pack_unsigned(out, parting->found);
    pack_side(&parting->before, out);
    pack_side(&parting->after, out);
    pack_text(out, parting->description);
}

bool parting_unpack(Text blob, Parting *parting, Error *error) {
    Unpacker unpacker = {blob};
    parting->found = unpack_below(&unpacker, 2);
    unpack_side(&unpacker, &parting->before);
    unpack_side(&unpacker, &parting->after);
    parting->description = unpack_text(&unpacker);
    return unpack_end(&unpacker, "parting", error);
}
