/* types.c: the rule of code_warntype, applied to text. A name does not tell whether its type is
 * concrete, so Base's common types are listed here and any other is unknown. */
#include "engine/formats/julia/types.h"

#include "engine/formats/julia/lexer.h"

enum { NEVER_CONCRETE = -1, NOT_LISTED = -2, DEEPEST = 32, LARGEST_SMALL_UNION = 3 };

/* The types of types are concrete, but Julia does not specialize on them. */
static const char kinds[] = "DataType UnionAll Union";

static const struct {
    int parameters; /* that make it concrete */
    const char *names;
} base_types[] = {
    {NEVER_CONCRETE, "Any Number Real Integer Signed Unsigned Function Exception IO Ref Type Enum "
                     "DenseArray DenseVector DenseMatrix StridedArray StridedVector StridedMatrix "
                     "OrdinalRange Vararg Builtin Ordering IndexStyle LibuvStream VecOrMat"},
    {0, "Bool Char Int Int8 Int16 Int32 Int64 Int128 UInt UInt8 UInt16 UInt32 UInt64 UInt128 "
        "Float16 Float32 Float64 ComplexF16 ComplexF32 ComplexF64 BigInt BigFloat String Symbol "
        "Nothing Missing Module Expr QuoteNode LineNumberNode GlobalRef Task Cstring Cwstring "
        "IOBuffer IOStream Regex BitVector BitMatrix BitSet Colon SimpleVector TypeName TypeVar "
        "Method MethodInstance LazyString ReentrantLock SpinLock VersionNumber Cmd WeakRef "
        "UndefInitializer TaskLocalRNG Xoshiro ForwardOrdering IndexLinear IndexCartesian "
        "ArgumentError AssertionError BoundsError DimensionMismatch DivideError DomainError "
        "ErrorException InexactError KeyError MethodError OverflowError TypeError UndefVarError"},
    {1, "Vector Matrix Set IdSet Ptr RefValue Complex Rational UnitRange OneTo Val Some Memory "
        "MemoryRef BitArray SubString Channel Atomic VecElement CartesianIndex Irrational Slice "
        "IOContext Enumerate Zip GenericIOBuffer RoundingMode ValueIterator"},
    {2, "Array Dict IdDict ImmutableDict Pair StepRange LinRange Generator NamedTuple KeySet "
        "CartesianIndices LinearIndices CodeUnits LLVMPtr Adjoint Transpose Diagonal"},
    {4, "StepRangeLen Pairs Broadcasted ReshapedArray"},
    {5, "SubArray"},
};

typedef struct {
    JuliaTokens tokens;
    const Interner *concrete;
    bool upper_case; /* names are matched whatever their case */
} Classifier;

static char in_lower_case(char byte) { return byte_is_letter(byte) ? (char)(byte | 32) : byte; }

static bool same_name(const Classifier *classifier, Text name, Text other) {
    if (!classifier->upper_case)
        return text_equal(name, other);
    if (name.length != other.length)
        return false;
    for (size_t i = 0; i < name.length; i++)
        if (in_lower_case(name.bytes[i]) != in_lower_case(other.bytes[i]))
            return false;
    return true;
}

static bool name_in(const Classifier *classifier, Text name, const char *list) {
    for (Text rest = text_of(list), entry; text_split(&rest, ' ', &entry);)
        if (same_name(classifier, name, entry))
            return true;
    return false;
}

/* Drops the module only if it is Julia's own: another module's type may be named like Base's. */
static Text base_name(const Classifier *classifier, Text name) {
    const Text module = text_slice(name, 0, text_find(name, "."));
    if (name_in(classifier, module, "Core Base Compiler LinearAlgebra Random"))
        return julia_unqualified(name);
    return name;
}

static int needed_parameters(const Classifier *classifier, Text name) {
    if (name_in(classifier, text_slice(julia_unqualified(name), 0, strlen("Abstract")), "Abstract"))
        return NEVER_CONCRETE;
    for (size_t i = 0; i < COUNT_OF(base_types); i++)
        if (name_in(classifier, name, base_types[i].names))
            return base_types[i].parameters;
    return NOT_LISTED;
}

/* The comma or brace that ends the parameter which starts at `first`. */
static uint32_t parameter_end(const JuliaTokens *tokens, uint32_t first, uint32_t close) {
    uint32_t end = first;
    for (; end < close; end++)
        if (tokens->items[end].depth == tokens->items[first].depth &&
            julia_token_is(tokens, end, ","))
            break;
    return end;
}

static LatticeKind classify(const Classifier *classifier, uint32_t first, uint32_t end,
                            bool in_tuple);

/* Concrete if each of the parameters from `first` to the closing brace is. */
static LatticeKind classify_members(const Classifier *classifier, uint32_t first, uint32_t close,
                                    bool in_tuple) {
    LatticeKind all = LATTICE_CONCRETE;
    for (uint32_t end; first < close; first = end + 1) {
        end = parameter_end(&classifier->tokens, first, close);
        const LatticeKind member = classify(classifier, first, end, in_tuple);
        if (member == LATTICE_UNKNOWN)
            all = LATTICE_UNKNOWN;
        else if (member != LATTICE_CONCRETE)
            return LATTICE_ABSTRACT;
    }
    return all;
}

/* A union of `count` members, of which the first starts at the token `first`. */
static LatticeKind classify_union(const Classifier *classifier, int count, uint32_t first,
                                  uint32_t close, bool in_tuple) {
    if (!count)
        return LATTICE_BOTTOM;
    if (count > LARGEST_SMALL_UNION || in_tuple)
        return LATTICE_ABSTRACT;
    const LatticeKind members = classify_members(classifier, first, close, false);
    return members == LATTICE_CONCRETE ? LATTICE_SMALL_UNION : members;
}

/* NAME(...), as the compiler's own lattice elements and the types of functions are printed. */
static LatticeKind classify_applied(const Classifier *classifier, Text name) {
    if (name_in(classifier, name, "PartialStruct PartialOpaque PartialTypeVar"))
        return LATTICE_PARTIAL;
    if (name_in(classifier, name, "Const"))
        return LATTICE_CONST;
    if (name_in(classifier, name, "typeof"))
        return LATTICE_CONCRETE;
    return LATTICE_UNKNOWN;
}

/* NAME or NAME{...}, where `close` is the last token. */
static LatticeKind classify_named(const Classifier *classifier, Text name, uint32_t first,
                                  uint32_t close, bool in_tuple) {
    const JuliaTokens *tokens = &classifier->tokens;
    const bool bare = first == close;
    int count = 0;
    for (uint32_t at = first + 2; at < close; at = parameter_end(tokens, at, close) + 1) {
        if (julia_token_is(tokens, at, "<:") || julia_token_is(tokens, at, ">:"))
            return LATTICE_ABSTRACT;
        count++;
    }
    if (bare && name_in(classifier, name, kinds))
        return in_tuple ? LATTICE_CONCRETE : LATTICE_ABSTRACT;
    if (name_in(classifier, name, "Union"))
        return classify_union(classifier, count, first + 2, close, in_tuple);
    /* Unlike other types, a tuple is concrete only if all its members are. */
    if (name_in(classifier, name, "Tuple")) {
        if (bare)
            return LATTICE_ABSTRACT;
        return classify_members(classifier, first + 2, close, true);
    }
    if (name_in(classifier, name, "NTuple")) {
        if (count != 2)
            return LATTICE_ABSTRACT;
        return classify(classifier, first + 4, close, true);
    }
    if (name_in(classifier, name, "@NamedTuple @Kwargs"))
        return LATTICE_CONCRETE;
    if (name_in(classifier, name, "Type") && count && !in_tuple)
        return LATTICE_CONCRETE;
    const int needed = needed_parameters(classifier, name);
    if (needed == NOT_LISTED)
        return LATTICE_UNKNOWN;
    return count == needed ? LATTICE_CONCRETE : LATTICE_ABSTRACT;
}

static LatticeKind classify(const Classifier *classifier, uint32_t first, uint32_t end,
                            bool in_tuple) {
    const JuliaTokens *tokens = &classifier->tokens;
    if (first >= end || tokens->items[first].depth > DEEPEST)
        return LATTICE_UNKNOWN;
    const JuliaToken *head = &tokens->items[first];
    for (uint32_t i = first + 1; i < end; i++)
        if (tokens->items[i].depth == head->depth &&
            name_in(classifier, tokens->items[i].text, "where"))
            return LATTICE_ABSTRACT;
    const Text name = base_name(classifier, head->text);
    if (julia_token_is(tokens, first + 1, "("))
        return classify_applied(classifier, name);
    if (name_in(classifier, head->text, "Core.Box"))
        return in_tuple ? LATTICE_CONCRETE : LATTICE_BOX;
    if (interner_find(classifier->concrete, julia_tokens_text(tokens, first, end)) != TABLE_NONE)
        return LATTICE_CONCRETE;
    const bool ends_with_parameters =
        julia_token_is(tokens, first + 1, "{") && julia_closing(tokens, first + 1) == end - 1;
    if (end != first + 1 && !ends_with_parameters)
        return LATTICE_UNKNOWN;
    return classify_named(classifier, name, first, end - 1, in_tuple);
}

static bool has_lower_case(Text text) {
    for (size_t i = 0; i < text.length; i++)
        if (text.bytes[i] >= 'a' && text.bytes[i] <= 'z')
            return true;
    return false;
}

/* Without colours, code_warntype prints an unstable type in upper case. A user's type may be in
 * capitals by itself, as UUID is, so only a name of Julia's own shows that this happened. */
static bool was_put_in_upper_case(const Classifier *classifier) {
    for (uint32_t i = 0; i < classifier->tokens.count; i++) {
        const Text text = classifier->tokens.items[i].text;
        const Text name = base_name(classifier, text);
        if (text_starts_with(text, "VAR\"") || name.length < text.length)
            return true;
        if (name_in(classifier, name, "Tuple NTuple") ||
            needed_parameters(classifier, name) != NOT_LISTED)
            return true;
    }
    return false;
}

LatticeKind julia_type_class(Arena *arena, Text type, JuliaColour colour,
                             const Interner *concrete) {
    Classifier classifier = {.concrete = concrete};
    if (colour == JULIA_PLAIN && has_lower_case(type))
        colour = JULIA_CYAN;
    classifier.upper_case = colour == JULIA_PLAIN;
    julia_lex(arena, type, &classifier.tokens);
    if (!classifier.tokens.count)
        return LATTICE_UNKNOWN;
    const LatticeKind kind = classify(&classifier, 0, classifier.tokens.count, false);
    /* Julia's own verdict, where the text shows one, settles what the name leaves open. */
    switch (colour) {
    case JULIA_CYAN:
        if (kind == LATTICE_UNKNOWN && !julia_token_is(&classifier.tokens, 1, "("))
            return LATTICE_CONCRETE;
        return kind;
    case JULIA_YELLOW: return LATTICE_SMALL_UNION;
    case JULIA_RED: return kind == LATTICE_BOX ? kind : LATTICE_ABSTRACT;
    case JULIA_PLAIN:
        if (kind == LATTICE_UNKNOWN && !text_starts_with(type, "UNION{") &&
            was_put_in_upper_case(&classifier))
            return LATTICE_ABSTRACT;
        return kind;
    default: return kind;
    }
}
