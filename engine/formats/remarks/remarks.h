/* remarks.h: the reader of x.opt.yaml, which -fsave-optimization-record writes. */
#pragma once

#include "engine/base/source.h"
#include "engine/model/remark.h"

/* Copies what it keeps, so source may end before arena does. An empty file has no remarks. */
bool remarks_read(Arena *arena, const Source *source, RemarkList *remarks, Error *error);
