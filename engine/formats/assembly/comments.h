/* comments.h: which of a compiler's comments are shown, and under which cleanup option. */
#pragma once

#include "engine/listing/listing.h"

/* Without the mark that opens it and the blanks around it. */
Text comment_content(Text comment);
/* False for an empty one, and for banners that only repeat what the code says. */
bool comment_is_kept(Text comment, Shown *shown);
