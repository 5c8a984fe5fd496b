/* help.c: three renderings of the table of commands. */
#include "cmd/help.h"

#include "engine/base/version.h"

static const char purpose[] = "tells, for every commit, whether compiled code got worse or "
                              "behaves differently, and why";
static const char statuses[] =
    "0 success; 1 differences, failed expectations, damage, or findings of\n"
    "severity error; 2 bad usage or input; 125 irlens stopped an interpreted program.\n";

static const char standard_input[] = "A file named - is standard input.\n";

static void add_indented(Buffer *out, const char *lines) {
    Text rest = text_of(lines);
    for (Text line; text_split(&rest, '\n', &line);)
        buffer_format(out, "%s%.*s\n", line.length ? "  " : "", TEXT_FORMAT(line));
}

/* Fills lines of 80 columns; the text starts at `margin`, and so do further lines. */
static void add_wrapped(Buffer *out, const char *text, size_t margin) {
    size_t column = margin;
    Text rest = text_of(text);
    for (Text word; text_split(&rest, ' ', &word); column += word.length) {
        if (column > margin && column + 1 + word.length > 80) {
            buffer_format(out, "\n%*s", (int)margin, "");
            column = margin;
        } else if (column > margin) {
            buffer_add_byte(out, ' ');
            column++;
        }
        buffer_add_text(out, word);
    }
    buffer_add_byte(out, '\n');
}

void help_overview(Buffer *out) {
    buffer_add_string(out, "irlens ");
    add_wrapped(out, purpose, strlen("irlens "));
    buffer_add_string(out, "\nUsage: irlens COMMAND [OPTION]...\n\nCommands:\n");
    for (const Command *const *command = commands; *command; command++) {
        buffer_format(out, "  %-12s", (*command)->name);
        add_wrapped(out, (*command)->summary, 14);
    }
    buffer_format(out,
                  "\nExample:\n  irlens run build/ir --check\n\n"
                  "`irlens COMMAND --help` explains a command. `irlens --version` prints the\n"
                  "version, `--manual` the manual page and `--completion` a script for bash.\n\n"
                  "Exit status: %s",
                  statuses);
}

void help_command(const Command *command, Buffer *out) {
    enum { MARGIN = 26 };
    const char *operands = command->operands ? command->operands : "";
    buffer_format(out, "Usage: irlens %s [OPTION]...%s%s\n\n%s%s\nOptions:\n", command->name,
                  *operands ? " " : "", operands, command->description,
                  command->reads_standard_input ? standard_input : "");
    for (const Option *option = command->options; option && option->name; option++) {
        const size_t start = out->length;
        if (option->letter)
            buffer_format(out, "  -%c, ", option->letter);
        buffer_format(out, "%s--%s %s", option->letter ? "" : "  ", option->name,
                      option->value ? option->value : "");
        if (out->length - start >= MARGIN)
            buffer_format(out, "\n%*s", MARGIN, "");
        else
            buffer_add_repeated(out, ' ', MARGIN - (out->length - start));
        add_wrapped(out, option->help, MARGIN);
    }
    buffer_format(out, "%-*sthis text\n\nExample:\n", MARGIN, "  -h, --help");
    add_indented(out, command->example);
}

static void add_roff(Buffer *out, const char *text) {
    for (const char *at = text; at && *at; at++) {
        if ((at == text || at[-1] == '\n') && (*at == '.' || *at == '\''))
            buffer_add_string(out, "\\&");
        if (*at == '\\' || *at == '-')
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, *at == '\\' ? 'e' : *at);
    }
}

static void add_manual_section(const Command *command, Buffer *out) {
    buffer_format(out, ".SS \"irlens %s ", command->name);
    add_roff(out, command->operands);
    buffer_add_string(out, "\"\n.nf\n");
    add_roff(out, command->description);
    add_roff(out, command->reads_standard_input ? standard_input : "");
    buffer_add_string(out, ".fi\n");
    for (const Option *option = command->options; option && option->name; option++) {
        buffer_add_string(out, ".TP\n\\fB");
        if (option->letter)
            buffer_format(out, "\\-%c, ", option->letter);
        buffer_add_string(out, "\\-\\-");
        add_roff(out, option->name);
        buffer_add_string(out, "\\fP \\fI");
        add_roff(out, option->value);
        buffer_add_string(out, "\\fP\n");
        add_roff(out, option->help);
        buffer_add_byte(out, '\n');
    }
    buffer_add_string(out, ".PP\nExample:\n.RS\n.nf\n");
    add_roff(out, command->example);
    buffer_add_string(out, ".fi\n.RE\n");
}

void help_manual(Buffer *out) {
    buffer_format(out,
                  ".TH IRLENS 1 \"\" \"irlens " IRLENS_VERSION "\"\n.SH NAME\nirlens \\- %s\n"
                  ".SH SYNOPSIS\n.B irlens\n.I COMMAND\n[\\fIOPTION\\fP]...\n.SH COMMANDS\n",
                  purpose);
    for (const Command *const *command = commands; *command; command++)
        add_manual_section(*command, out);
    buffer_format(out, ".SH EXIT STATUS\n%s.SH SEE ALSO\nThe manual in share/doc/irlens.\n",
                  statuses);
}

void help_completion(Buffer *out) {
    buffer_add_string(out, "# bash completion for irlens\n_irlens() {\n"
                           "    local word=${COMP_WORDS[COMP_CWORD]} choices\n"
                           "    if ((COMP_CWORD == 1)); then\n        choices='");
    for (const Command *const *command = commands; *command; command++)
        buffer_format(out, "%s ", (*command)->name);
    buffer_add_string(out, "--help --version'\n    elif [[ $word == -* ]]; then\n"
                           "        case ${COMP_WORDS[1]} in\n");
    for (const Command *const *command = commands; *command; command++) {
        buffer_format(out, "        %s) choices='", (*command)->name);
        for (const Option *option = (*command)->options; option && option->name; option++)
            buffer_format(out, "--%s ", option->name);
        buffer_add_string(out, "--help' ;;\n");
    }
    buffer_add_string(out, "        esac\n    fi\n"
                           "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n}\n"
                           "complete -o default -F _irlens irlens\n");
}
