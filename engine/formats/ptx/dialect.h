/* dialect.h: PTX's instructions, virtual registers and metrics. */
#pragma once

#include "engine/formats/assembly/body.h"

extern const Dialect ptx_dialect;
