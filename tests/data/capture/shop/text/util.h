#pragma once

#include <string>

std::string price_text(long cents);
