/* statements.c: the parts of one printed statement: its kind, slot, callee, target and type. */
#include "engine/formats/common/lexeme.h"
#include "engine/formats/julia/code.h"

/* Julia 1.10 prints a call of one of these like any other. */
static const char primitives[] =
    "=== <: isa typeof typeassert throw throw_methoderror tuple getfield setfield! swapfield! "
    "modifyfield! replacefield! setfieldonce! fieldtype nfields isdefined sizeof ifelse svec "
    "apply_type applicable getglobal setglobal! get_binding_type arrayref const_arrayref arrayset "
    "arraysize arraylen memoryref* memorynew _expr _typevar _svec_ref _compute_sparams donotdelete "
    "compilerbarrier finalizer current_scope bitcast trunc_int sext_int zext_int fptrunc fpext "
    "fptoui fptosi uitofp sitofp fpiseq pointerref pointerset atomic_pointer* atomic_fence cglobal "
    "llvmcall have_fma add_ptr sub_ptr";
static const char *const primitive_suffixes[] = {"_int", "_float", "_float_fast", "_llvm",
                                                 "_llvm_fast"};

static bool spaced_at(const JuliaTokens *tokens, uint32_t index) {
    return index < tokens->count && tokens->items[index].spaced;
}

/* A slot may have the name of a keyword, but then an operator or a type follows it. */
static bool keyword_at(const JuliaTokens *tokens, uint32_t index, const char *keyword) {
    if (!julia_token_is(tokens, index, keyword) || !spaced_at(tokens, index + 1))
        return false;
    const bool operator_follows = julia_token_has_kind(tokens, index + 1, JULIA_TOKEN_OPERATOR) &&
                                  spaced_at(tokens, index + 2);
    return !operator_follows;
}

static uint32_t last_at_depth(const JuliaTokens *tokens, uint32_t depth, const char *mark) {
    for (uint32_t i = tokens->count; i-- > 0;)
        if (tokens->items[i].depth == depth && julia_token_is(tokens, i, mark))
            return i;
    return NO_TOKEN;
}

/* Whether a comma stands directly within the outermost brackets around the token `first`. */
static bool has_outer_comma(const JuliaTokens *tokens, uint32_t first) {
    for (uint32_t i = first; i < tokens->count && tokens->items[i].depth; i++)
        if (tokens->items[i].depth == 1 && julia_token_is(tokens, i, ","))
            return true;
    return false;
}

/* "x = ..." or, with a type, "(x = ...)", which only a comma tells from a named tuple. */
static void parse_assignment(JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    const bool bracketed = julia_token_is(tokens, statement->body, "(");
    const uint32_t name = statement->body + bracketed;
    if (!julia_token_has_kind(tokens, name, JULIA_TOKEN_NAME) ||
        !julia_token_is(tokens, name + 1, "="))
        return;
    if (bracketed && has_outer_comma(tokens, name))
        return;
    statement->slot = name;
    statement->body = name + 2;
}

static void parse_labels(JuliaStatement *statement) {
    for (const JuliaTokens *tokens = &statement->tokens;; statement->body++) {
        if (keyword_at(tokens, statement->body, "dynamic"))
            statement->labelled_dynamic = true;
        else if (keyword_at(tokens, statement->body, "builtin") ||
                 keyword_at(tokens, statement->body, "intrinsic"))
            statement->labelled_primitive = true;
        else if (keyword_at(tokens, statement->body, "invoke"))
            statement->kind = JULIA_INVOKE;
        else
            return;
    }
}

/* f(x), (f)(x), (x + y), x + y or -x. */
static uint32_t find_callee(const JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    uint32_t at = statement->body;
    const bool arguments_follow = julia_token_is(tokens, at + 1, "(") && !spaced_at(tokens, at + 1);
    if (arguments_follow && !julia_token_has_kind(tokens, at, JULIA_TOKEN_MARK))
        return at;
    if (julia_token_is(tokens, at, "(")) {
        if (julia_token_is(tokens, julia_closing(tokens, at) + 1, "("))
            return at + 1;
        at++;
    }
    if (julia_token_has_kind(tokens, at, JULIA_TOKEN_OPERATOR))
        return at;
    /* An infix operator has a blank on each side. */
    const uint32_t end = LESSER(tokens->count, statement->type);
    for (uint32_t i = at + 1; i < end; i++) {
        const JuliaToken *token = &tokens->items[i];
        if (token->depth > tokens->items[at].depth)
            continue;
        if (julia_token_is(tokens, i, ","))
            break;
        if (token->spaced && spaced_at(tokens, i + 1))
            return i;
    }
    return NO_TOKEN;
}

static JuliaStatementKind parse_kind(JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    const uint32_t at = statement->body;
    const Text body = julia_tokens_text(tokens, at, tokens->count);
    if (keyword_at(tokens, at, "goto")) {
        statement->target = at + 1;
        return julia_token_is(tokens, at + 2, "if") ? JULIA_GOTO_IF_NOT : JULIA_GOTO;
    }
    if (keyword_at(tokens, at, "enter")) {
        statement->target = at + 1;
        return JULIA_ENTER;
    }
    if (text_starts_with(body, "$(Expr(:enter, ")) {
        statement->target = at + 6; /* that text is six tokens */
        return JULIA_ENTER;
    }
    if (julia_token_is(tokens, at, "return"))
        return JULIA_RETURN;
    if (text_is(body, "unreachable"))
        return JULIA_UNREACHABLE;
    if (text_starts_with(body, "$(Expr(:leave") || text_starts_with(body, "Core.NewvarNode("))
        return JULIA_MARKER;
    if (text_starts_with(body, "Core.Const("))
        return JULIA_DEAD;
    if (text_starts_with(body, "φ ("))
        return JULIA_PHI;
    if (text_starts_with(body, "π ("))
        return JULIA_PI;
    if (text_starts_with(body, "φᶜ (") || text_starts_with(body, "ϒ ("))
        return JULIA_CATCH_PHI;
    statement->callee = find_callee(statement);
    if (statement->callee >= tokens->count)
        statement->callee = NO_TOKEN;
    if (statement->kind == JULIA_INVOKE)
        return JULIA_INVOKE;
    if (statement->callee != NO_TOKEN || statement->labelled_dynamic)
        return JULIA_CALL;
    return JULIA_VALUE;
}

bool julia_is_numbered(const JuliaStatement *statement) {
    return julia_token_has_kind(&statement->tokens, 0, JULIA_TOKEN_VALUE) &&
           julia_token_is(&statement->tokens, 1, "=");
}

void julia_parse_statement(Arena *arena, JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    julia_lex(arena, statement->text, &statement->tokens);
    statement->slot = statement->callee = statement->target = NO_TOKEN;
    statement->type = last_at_depth(tokens, 0, "::");
    if (julia_is_numbered(statement))
        statement->body = 2;
    parse_labels(statement);
    parse_assignment(statement);
    statement->kind = parse_kind(statement);
    if (statement->kind == JULIA_PI)
        statement->type = last_at_depth(tokens, 1, ",");
    else if (!julia_has_value(statement->kind))
        statement->type = NO_TOKEN;
}

Text julia_statement_type(const JuliaStatement *statement) {
    if (statement->type == NO_TOKEN)
        return TEXT("");
    return julia_tokens_text(&statement->tokens, statement->type + 1,
                             statement->tokens.count - (statement->kind == JULIA_PI));
}

/* The index, from 0, that a name such as "%3" or "#3" stands for; UINT32_MAX if there is none. */
static uint32_t numbered(Text text, const char *sigil, uint32_t count) {
    uint64_t number;
    if (!text_skip(&text, sigil) || !text_to_unsigned(text, &number))
        return UINT32_MAX;
    if (number < 1 || number > count)
        return UINT32_MAX;
    return (uint32_t)number - 1;
}

StatementId julia_value_named(const JuliaFunction *function, const JuliaToken *token) {
    return numbered(token->text, "%", function->statements.count);
}

BlockId julia_block_named(const JuliaFunction *function, const JuliaStatement *statement,
                          uint32_t token) {
    const JuliaTokens *tokens = &statement->tokens;
    if (token >= tokens->count)
        return NO_BLOCK;
    const bool is_edge = statement->kind == JULIA_PHI && julia_token_is(tokens, token + 1, "=>");
    if (token != statement->target && !is_edge)
        return NO_BLOCK;
    return numbered(tokens->items[token].text, "#", function->blocks.count);
}

Text julia_callee_name(const JuliaFunction *function, const JuliaStatement *statement) {
    if (statement->callee == NO_TOKEN)
        return TEXT("");
    const JuliaToken *callee = &statement->tokens.items[statement->callee];
    const StatementId loaded = julia_value_named(function, callee);
    if (loaded == NO_STATEMENT)
        return callee->text;
    const JuliaStatement *load = &function->statements.items[loaded];
    if (load->kind != JULIA_VALUE)
        return TEXT("");
    return julia_tokens_text(&load->tokens, load->body, load->body + 1);
}

bool julia_calls_primitive(const JuliaFunction *function, const JuliaStatement *statement) {
    if (statement->labelled_primitive)
        return true;
    if (statement->kind != JULIA_CALL)
        return false;
    const Text callee = julia_callee_name(function, statement);
    const Text name = julia_unqualified(callee);
    if (text_is(name, "%new") || text_is(name, "%splatnew"))
        return true;
    if (statement->labelled_dynamic)
        return false;
    for (size_t i = 0; i < COUNT_OF(primitive_suffixes); i++)
        if (text_ends_with(name, primitive_suffixes[i]) && !text_starts_with(callee, "Main."))
            return true;
    return word_in(name, primitives);
}

/* `invoke Main.f(x::Int64)` calls the function that is named f(::Int64). */
uint32_t julia_invoked_item(const JuliaFile *file, const JuliaStatement *statement) {
    const JuliaTokens *tokens = &statement->tokens;
    const uint32_t open = statement->body + 1;
    if (statement->kind != JULIA_INVOKE || !julia_token_is(tokens, open, "("))
        return TABLE_NONE;
    SCOPED(buffer_release) Buffer name = {0};
    buffer_add_text(&name, julia_unqualified(tokens->items[statement->body].text));
    buffer_add_byte(&name, '(');
    const uint32_t close = julia_closing(tokens, open);
    for (uint32_t i = open + 1, type = NO_TOKEN; i <= close; i++) {
        if (i < close && tokens->items[i].depth > tokens->items[open].depth + 1)
            continue;
        if (julia_token_is(tokens, i, "::"))
            type = i;
        if (i == close || julia_token_is(tokens, i, ",")) {
            buffer_add_text(&name, julia_tokens_text(tokens, type, i));
            buffer_add_string(&name, i == close ? ")" : ", ");
            type = NO_TOKEN;
        }
    }
    return interner_find(&file->symbols, buffer_text(&name));
}
