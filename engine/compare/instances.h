/* instances.h: code that goes over to another symbol of the same key.
 *
 * Listings name all instances of a generic alike, so no hash tells that a call or an address went
 * over to another instance. The symbol may even stay, if two lambdas changed places. Only the
 * pairing of both sides tells. */
#pragma once

#include "engine/compare/comparison.h"

bool pair_names_other_instance(const Comparison *comparison, const ItemPair *pair);
/* Has each such symbol compared and shown as its file spells it. */
void pair_spell_out_instances(const Comparison *comparison, Arena *arena, const ItemPair *pair,
                              Listing *before, Listing *after);
