/* help.c: three renderings of the table of commands. */
#include "cmd/help.h"

#include "engine/base/version.h"

enum { LINE_WIDTH = 80, SUMMARY_MARGIN = 14, OPTION_MARGIN = 26 };

static const char purpose[] = "tells, for every commit, whether compiled code got worse or "
                              "behaves differently, and why";
static const char statuses[] =
    "0 success; 1 differences, failed expectations, damage, or findings of\n"
    "severity error; 2 bad usage or input; 125 irlens stopped an interpreted program.\n";

static const char standard_input[] = "A file named - is standard input.\n";

/* ---- --help */

static void add_indented(Buffer *out, const char *lines) {
    Text rest = text_of(lines), line;
    while (text_split(&rest, '\n', &line)) {
        if (line.length)
            buffer_add_string(out, "  ");
        buffer_add_text(out, line);
        buffer_add_byte(out, '\n');
    }
}

/* Fills lines with the words of text. It starts at column `margin`, and so do further lines. */
static void add_wrapped(Buffer *out, const char *text, size_t margin) {
    size_t column = margin;
    Text rest = text_of(text), word;
    while (text_split(&rest, ' ', &word)) {
        if (column > margin && column + 1 + word.length > LINE_WIDTH) {
            buffer_format(out, "\n%*s", (int)margin, "");
            column = margin;
        } else if (column > margin) {
            buffer_add_byte(out, ' ');
            column++;
        }
        buffer_add_text(out, word);
        column += word.length;
    }
    buffer_add_byte(out, '\n');
}

void help_overview(Buffer *out) {
    buffer_add_string(out, "irlens ");
    add_wrapped(out, purpose, strlen("irlens "));
    buffer_add_string(out, "\nUsage: irlens COMMAND [OPTION]...\n\nCommands:\n");
    for (const Command *const *command = commands; *command; command++) {
        buffer_format(out, "  %-*s", SUMMARY_MARGIN - 2, (*command)->name);
        add_wrapped(out, (*command)->summary, SUMMARY_MARGIN);
    }
    buffer_format(out,
                  "\nExample:\n  irlens run build/ir --check\n\n"
                  "`irlens COMMAND --help` explains a command. `irlens --version` prints the\n"
                  "version, `--manual` the manual page and `--completion` a script for bash.\n\n"
                  "Exit status: %s",
                  statuses);
}

static void add_option_help(Buffer *out, const Option *option) {
    const size_t start = out->length;
    buffer_add_string(out, "  ");
    if (option->letter)
        buffer_format(out, "-%c, ", option->letter);
    buffer_format(out, "--%s ", option->name);
    buffer_add_text(out, text_of(option->value));
    const size_t width = out->length - start;
    if (width >= OPTION_MARGIN)
        buffer_format(out, "\n%*s", OPTION_MARGIN, "");
    else
        buffer_add_repeated(out, ' ', OPTION_MARGIN - width);
    add_wrapped(out, option->help, OPTION_MARGIN);
}

void help_command(const Command *command, Buffer *out) {
    buffer_format(out, "Usage: irlens %s [OPTION]...", command->name);
    if (text_of(command->operands).length)
        buffer_format(out, " %s", command->operands);
    buffer_format(out, "\n\n%s", command->description);
    if (command->reads_standard_input)
        buffer_add_string(out, standard_input);
    buffer_add_string(out, "\nOptions:\n");
    for (int i = 0; i < command_option_count(command); i++)
        add_option_help(out, &command->options[i]);
    buffer_format(out, "%-*sthis text\n\nExample:\n", OPTION_MARGIN, "  -h, --help");
    add_indented(out, command->example);
}

/* ---- The manual page */

/* Escapes what roff would act on. string may be NULL. */
static void add_roff(Buffer *out, const char *string) {
    const Text text = text_of(string);
    bool starts_line = true;
    for (size_t i = 0; i < text.length; i++) {
        const char byte = text.bytes[i];
        if (starts_line && strchr(".'", byte)) /* the line would be a request */
            buffer_add_string(out, "\\&");
        if (byte == '\\')
            buffer_add_string(out, "\\e");
        else if (byte == '-')
            buffer_add_string(out, "\\-");
        else
            buffer_add_byte(out, byte);
        starts_line = byte == '\n';
    }
}

static void add_manual_option(Buffer *out, const Option *option) {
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

static void add_manual_section(const Command *command, Buffer *out) {
    buffer_format(out, ".SS \"irlens %s ", command->name);
    add_roff(out, command->operands);
    buffer_add_string(out, "\"\n.nf\n");
    add_roff(out, command->description);
    if (command->reads_standard_input)
        add_roff(out, standard_input);
    buffer_add_string(out, ".fi\n");
    for (int i = 0; i < command_option_count(command); i++)
        add_manual_option(out, &command->options[i]);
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

/* ---- Shell completion */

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
        for (int i = 0; i < command_option_count(*command); i++)
            buffer_format(out, "--%s ", (*command)->options[i].name);
        buffer_add_string(out, "--help' ;;\n");
    }
    buffer_add_string(out, "        esac\n    fi\n"
                           "    mapfile -t COMPREPLY < <(compgen -W \"$choices\" -- \"$word\")\n}\n"
                           "complete -o default -F _irlens irlens\n");
}
