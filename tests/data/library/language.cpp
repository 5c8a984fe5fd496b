// Exceptions, casts and allocation, on the ABI alone.
#include "declarations.h"

namespace {

struct Noisy {
    const char *name;
    ~Noisy() { printf("%s ends, %d in flight\n", name, std::uncaught_exceptions()); }
};

struct Shape { virtual ~Shape() {} int sides = 1; };
struct Named { virtual ~Named() {} const char *name = "named"; };
struct Left : virtual Shape { int left = 2; };
struct Right : virtual Shape { int right = 3; };
struct Both : Left, Right, Named {};
struct Hidden : private Named { Named *base() { return this; } };
struct Custom : std::out_of_range { Custom() : out_of_range("custom") {} };

void choose(int which) {
    Noisy noisy{"frame"};
    static Both both;
    switch (which) {
    case 0: throw 7;
    case 1: throw "text";
    case 2: throw Both();
    case 3: throw &both;
    case 4: throw Hidden();
    case 5: throw Custom();
    case 6: throw nullptr;
    case 7: std::__throw_out_of_range_fmt("%s at %zu", "past", size_t(3));
    case 8: std::__throw_length_error("long");
    case 9: std::__throw_bad_function_call();
    case 10: std::__throw_system_error(2);
    case 11: (void)dynamic_cast<Left &>(*new Shape); break;
    case 12: operator new(size_t(-1) / 2);
    }
}

void handlers() {
    for (int which = 0; which <= 12; which++) {
        try {
            choose(which);
        } catch (long) { STRING("wrong");
        } catch (int number) { NUMBER(number);
        } catch (char *) { STRING("null");
        } catch (const char *text) { STRING(text);
        } catch (Named &named) { STRING(named.name);
        } catch (const Right *right) { NUMBER(right->right + right->sides);
        } catch (std::logic_error error) { STRING(error.what());
        } catch (std::exception &error) { STRING(error.what());
        } catch (...) { STRING(__cxa_current_exception_type()->name); }
    }
}

void lifetimes() {
    std::exception_ptr kept;
    try {
        try {
            throw Noisy{"thrown"};
        } catch (...) {
            try { throw 1.5; } catch (double real) { REAL(real); }
            throw;
        }
    } catch (Noisy &) {
        new (&kept) std::exception_ptr(std::current_exception());
    }
    try { std::rethrow_exception(kept); } catch (Noisy &noisy) { STRING(noisy.name); }
    std::logic_error first("first"), second(std::string("second"));
    STRING((first = second).what());
    delete static_cast<std::exception *>(new std::out_of_range("deleted"));
}

void casts() {
    Both both;
    Hidden hidden;
    Shape *shape = &both;
    NUMBER(dynamic_cast<Right *>(shape)->right), STRING(dynamic_cast<Named *>(shape)->name);
    NUMBER(!dynamic_cast<Hidden *>(shape)), NUMBER(!dynamic_cast<Shape *>(hidden.base()));
    int status;
    STRING(__cxa_demangle("PKc", nullptr, nullptr, &status)), NUMBER(status);
}

int first_time(bool fails) {
    static const int value = fails ? throw 1 : NUMBER(5);
    return value;
}

void allocation() {
    struct alignas(128) Wide { char byte; };
    Wide *wide = new Wide[2];
    NUMBER(size_t(wide) % 128);
    delete[] wide;
    NUMBER(!operator new(size_t(-1) / 2, std::nothrow));
    try { first_time(true); } catch (int) { NUMBER(first_time(false) == first_time(true)); }
    const std::error_category &category = std::generic_category();
    STRING(category.name()), STRING(category.message(2).c_str());
}

} // namespace

int main() { handlers(), lifetimes(), casts(), allocation(); }
