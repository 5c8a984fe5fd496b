/* terminal.c: the only state is whether a progress bar is on the screen. */
#include "cmd/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cmd/command.h"

static bool bar_is_shown;

void progress_bar_erase(void) {
    if (bar_is_shown)
        fputs("\r\x1b[K", stderr);
    bar_is_shown = false;
}

/* Makes the message printable in `printable`, which is empty, and writes that to stderr. */
static void print_lines(const char *prefix, Text message, Buffer *printable) {
    buffer_add_string(printable, prefix);
    Text line;
    while (text_split(&message, '\n', &line)) {
        buffer_add_printable(printable, line);
        buffer_add_byte(printable, '\n');
    }
    progress_bar_erase();
    fflush(stdout); /* keeps the order where both streams go to one place */
    fputs(buffer_string(printable), stderr);
}

int print_error(const Error *error) {
    /* These buffers lie on the stack and never grow, since the longest Error fits. Making a byte
     * printable turns it into three at most. */
    enum { SPARE = 256, LONGEST = sizeof error->file + sizeof error->message + SPARE };
    char message_bytes[LONGEST], printable_bytes[3 * LONGEST];
    Buffer message = {.bytes = message_bytes, .capacity = sizeof message_bytes};
    Buffer printable = {.bytes = printable_bytes, .capacity = sizeof printable_bytes};
    error_describe(error, &message);
    /* Editors and CI logs recognize a line that starts with its place. */
    const bool has_place = error->line && error->file[0];
    print_lines(has_place ? "" : "irlens: ", buffer_text(&message), &printable);
    return EXIT_BAD_INPUT;
}

__attribute__((format(printf, 2, 0))) static void
print_formatted(const char *prefix, const char *format, va_list arguments) {
    SCOPED(buffer_release) Buffer message = {0};
    SCOPED(buffer_release) Buffer printable = {0};
    buffer_format_list(&message, format, arguments);
    print_lines(prefix, buffer_text(&message), &printable);
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted("irlens: warning: ", format, arguments);
    va_end(arguments);
}

void print_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted("", format, arguments);
    va_end(arguments);
}

void print_waiting(const char *path) {
    print_message("irlens: waiting for another process that is using %s", path);
}

static bool write_to_stdout(Text text) {
    if (fwrite(text.bytes, 1, text.length, stdout) != text.length)
        return false;
    return fflush(stdout) == 0 && !ferror(stdout);
}

bool print_flush(Buffer *buffer) {
    progress_bar_erase();
    const Text text = buffer_text(buffer);
    buffer->length = 0;
    if (write_to_stdout(text))
        return true;
    fprintf(stderr, "irlens: cannot write to standard output: %s\n", strerror(errno));
    return false;
}

int print_result(Buffer *buffer, int status) {
    const bool printed = print_flush(buffer);
    buffer_release(buffer);
    return printed ? status : EXIT_BAD_INPUT;
}

static bool is_capable_terminal(int descriptor) {
    return isatty(descriptor) && !text_is(text_of(getenv("TERM")), "dumb");
}

bool terminal_wants_colour(void) {
    return is_capable_terminal(STDOUT_FILENO) && !text_of(getenv("NO_COLOR")).length;
}

static unsigned columns_of(int descriptor, unsigned fallback) {
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) != 0 || size.ws_col == 0)
        return fallback;
    return size.ws_col;
}

unsigned terminal_columns(void) { return columns_of(STDOUT_FILENO, 160); }

static uint64_t milliseconds_now(void) {
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    return (uint64_t)clock.tv_sec * 1000 + (uint64_t)clock.tv_nsec / 1000000;
}

/* At most `length` bytes of text, without cutting a UTF-8 character in two. */
static Text shorten(Text text, size_t length) {
    if (text.length <= length)
        return text;
    while (length > 0 && (text.bytes[length] & 0xc0) == 0x80)
        length--;
    return text_slice(text, 0, length);
}

static void draw_bar(void *context, const char *phase, uint64_t done, uint64_t total, Text item) {
    enum { WIDTH = 24, REDRAW_MILLISECONDS = 50 };
    uint64_t *last_drawn = context;
    const uint64_t now = milliseconds_now();
    const bool is_midway = done > 0 && done < total;
    if (bar_is_shown && is_midway && now - *last_drawn < REDRAW_MILLISECONDS)
        return;
    *last_drawn = now;
    size_t filled = WIDTH;
    unsigned percent = 100;
    if (done < total) {
        filled = done * WIDTH / total;
        percent = (unsigned)(done * 100 / total);
    }
    SCOPED(buffer_release) Buffer line = {0};
    buffer_format(&line, "%-10s [", phase);
    buffer_add_repeated(&line, '#', filled);
    buffer_add_repeated(&line, '.', WIDTH - filled);
    buffer_format(&line, "] %3u%% ", percent);
    buffer_add_printable(&line, item);
    /* A line that wrapped could not be drawn over. */
    const Text shown = shorten(buffer_text(&line), columns_of(STDERR_FILENO, 80) - 1);
    fprintf(stderr, "\r%.*s\x1b[K", TEXT_FORMAT(shown));
    bar_is_shown = true;
}

const Progress *progress_bar(void) {
    static uint64_t last_drawn;
    static const Progress bar = {.update = draw_bar, .context = &last_drawn};
    return is_capable_terminal(STDERR_FILENO) ? &bar : NULL;
}
