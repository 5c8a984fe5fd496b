#!/bin/sh
# embed.sh FILE...: prints the C source of count_runtime_source, which is those files as one.
set -eu
echo '#include "engine/rewrite/count.h"'
echo 'static const unsigned char source[] = {'
{ echo '#define _GNU_SOURCE 1' && sed '/^#include "/d; /^#pragma once/d' "$@"; } |
    od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
echo 'Text count_runtime_source(void) { return (Text){(const char *)source, sizeof source - 1}; }'
