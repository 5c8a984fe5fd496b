/* integer_transfer.h: what the operations of semantics/integer.h do to sets of integers. Each
 * result holds whatever the operation gives for members of its operands, unless it faults. */
#pragma once

#include "engine/ssa/lattice/integer_fact.h"

IntegerFact integer_transfer_binary(IntegerOperation operation, const IntegerFact *left,
                                    const IntegerFact *right);
IntegerFact integer_transfer_unary(IntegerUnary operation, const IntegerFact *fact);
IntegerFact integer_transfer_resize(const IntegerFact *fact, uint32_t width, bool is_signed);
/* These two give a fact of one bit. */
IntegerFact integer_transfer_compare(uint32_t relation, const IntegerFact *left,
                                     const IntegerFact *right);
IntegerFact integer_transfer_overflow(IntegerOperation operation, bool is_signed,
                                      const IntegerFact *left, const IntegerFact *right);
