#include "text/util.h"

std::string price_text(long cents) {
    return std::to_string(cents / 100) + (cents % 100 < 10 ? ".0" : ".") +
           std::to_string(cents % 100) + " " CURRENCY;
}
