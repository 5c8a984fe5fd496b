/* What Rust's collections leave out of line, called by its symbols in Rust 1.95. */
#include <stdbool.h>
#include <string.h>

#include "show.h"

#define ALLOC "CslNYArtu3iFV_5alloc"
#define CORE "CsgEmfK2I1SDS_4core"
#define IN_GIMLI "CsduwmD7cSIQq_5gimli"

typedef struct { size_t capacity; char *data; size_t length; } Vector;
typedef struct { size_t first, second; } Pair;
typedef struct { size_t failed, first, second; } Result;

Pair grow(Vector *, size_t, size_t, size_t, size_t)
    __asm__("_RNvMs4_Nt" ALLOC "7raw_vecNtB5_11RawVecInner14grow_amortized" IN_GIMLI);
Result allocate(size_t, bool, size_t, size_t)
    __asm__("_RNvMs4_Nt" ALLOC "7raw_vecNtB5_11RawVecInner15try_allocate_in" IN_GIMLI);
void deallocate(Vector *, size_t, size_t)
    __asm__("_RNvMs2_Nt" ALLOC "7raw_vecNtB5_11RawVecInner10deallocate" IN_GIMLI);
void grow_one(Vector *) __asm__("_RNvMs3_Nt" ALLOC "7raw_vecINtB5_6RawVechE8grow_oneB7_");
void reserve(Vector *, size_t)
    __asm__("_RNvMs_Nt" ALLOC "3vecINtB4_3VechE7reserveCs4X4t9plMPHF_9addr2line");
Vector clone(const Vector *)
    __asm__("_RNvXs4_Nt" ALLOC "6stringNtB5_6StringNtNt" CORE "5clone5Clone5clone");
Pair counted_layout(size_t, size_t) __asm__("_RNvNt" ALLOC "2rc32rc_inner_layout_for_value_layout");
Pair find_byte(char, const char *, size_t) __asm__("_RNvNtNt" CORE "5slice6memchr14memchr_aligned");
size_t count_chars(const char *, size_t) __asm__("_RNvNtNt" CORE "3str5count14do_count_chars");
Result from_utf8(const char *, size_t) __asm__("_RNvNtNt" CORE "3str8converts9from_utf8");
size_t root(size_t) __asm__("_RNvNtNtNtNt" CORE "5slice4sort6stable5drift11sqrt_approx");
Pair digits(unsigned, char *, size_t) __asm__("_RNvMsa_NtNtNt" CORE "3fmt3num3impm4__fmt");
extern const char white_space[256]
    __asm__("_RNvNtNtNt" CORE "7unicode12unicode_data11white_space14WHITESPACE_MAP");

int main(void) {
    const char *sentence = "a naïve café owner's rather long sentence";
    Vector text = {0}, numbers = {0};
    grow_one(&text), NUMBER(text.capacity);
    reserve(&text, 20), NUMBER(text.capacity);
    text.length = strlen(strcpy(text.data, "text")) + 1;
    Vector copy = clone(&text);
    NUMBER(copy.capacity), STRING(copy.data), deallocate(&copy, 1, 1);
    NUMBER(grow(&numbers, 0, 1, 8, 8).first), NUMBER(numbers.capacity);
    NUMBER(allocate(3, true, 4, 4).first), NUMBER(allocate(0, false, 4, 4).second);
    NUMBER(counted_layout(1, 5).second), NUMBER(counted_layout(32, 32).second);
    NUMBER(find_byte('\'', sentence, 40).second), NUMBER(count_chars(sentence, 40));
    NUMBER(from_utf8(sentence, 40).second), NUMBER(root(5000));
    STRING(digits(4096, (char[11]){0}, 10).first);
    for (int low = 0; low < 256; low++)
        if (white_space[low])
            NUMBER(low * 10 + white_space[low]);
}
