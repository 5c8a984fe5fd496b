/* calls.h: how SASS calls a function of the driver's, such as that for a failed assertion. */
#pragma once

#include "engine/formats/assembly/body.h"

extern const CallRules sass_call_rules;
