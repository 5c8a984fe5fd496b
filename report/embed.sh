#!/bin/sh
# embed.sh FILE...: prints the C source of embedded_templates (see embedded.h).
set -eu
echo '#include "report/embedded.h"'
number=0
for file; do
    echo "static const unsigned char file_${number}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};'
    number=$((number + 1))
done
echo 'const EmbeddedFile embedded_templates[] = {'
number=0
for file; do
    echo "{\"${file#templates/}\", {(const char *)file_$number, sizeof file_$number - 1}},"
    number=$((number + 1))
done
echo '{0}};'
