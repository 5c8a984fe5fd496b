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

static void print_lines(const char *prefix, Buffer *message) {
    SCOPED(buffer_release) Buffer safe = {0};
    buffer_add_string(&safe, prefix);
    Text rest = buffer_text(message);
    for (Text line; text_split(&rest, '\n', &line);) {
        buffer_add_printable(&safe, line);
        buffer_add_byte(&safe, '\n');
    }
    progress_bar_erase();
    fflush(stdout);
    fputs(safe.failed || message->failed ? "irlens: out of memory\n" : buffer_string(&safe),
          stderr);
    buffer_release(&safe);
    buffer_release(message);
}

int print_error(const Error *error) {
    SCOPED(buffer_release) Buffer message = {0};
    error_describe(error, &message);
    /* Editors and CI logs recognize a line that starts with its place. */
    print_lines(error->line && error->file[0] ? "" : "irlens: ", &message);
    return EXIT_BAD_INPUT;
}

int print_out_of_memory(void) {
    progress_bar_erase();
    fputs("irlens: out of memory\n", stderr);
    return EXIT_BAD_INPUT;
}

__attribute__((format(printf, 2, 0))) static void
print_formatted(const char *prefix, const char *format, va_list arguments) {
    SCOPED(buffer_release) Buffer message = {0};
    buffer_format_list(&message, format, arguments);
    print_lines(prefix, &message);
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

bool print_flush(Buffer *buffer) {
    if (buffer->failed) {
        print_out_of_memory();
        return false;
    }
    progress_bar_erase();
    const Text text = buffer_text(buffer);
    buffer->length = 0;
    if (fwrite(text.bytes, 1, text.length, stdout) == text.length && fflush(stdout) == 0 &&
        !ferror(stdout))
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
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : fallback;
}

unsigned terminal_columns(void) { return columns_of(STDOUT_FILENO, 160); }

static void draw_bar(void *context, const char *phase, uint64_t done, uint64_t total, Text item) {
    enum { WIDTH = 24, REDRAW_MILLISECONDS = 50 };
    uint64_t *last_drawn = context;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const uint64_t now = (uint64_t)clock.tv_sec * 1000 + (uint64_t)clock.tv_nsec / 1000000;
    if (bar_is_shown && done > 0 && done < total && now - *last_drawn < REDRAW_MILLISECONDS)
        return;
    *last_drawn = now;
    const size_t filled = done < total ? done * WIDTH / total : WIDTH;
    SCOPED(buffer_release) Buffer line = {0};
    buffer_format(&line, "%-10s [", phase);
    buffer_add_repeated(&line, '#', filled);
    buffer_add_repeated(&line, '.', WIDTH - filled);
    buffer_format(&line, "] %3u%% ", done < total ? (unsigned)(done * 100 / total) : 100);
    buffer_add_printable(&line, item);
    /* A line that wrapped could not be drawn over. */
    Text shown = text_slice(buffer_text(&line), 0, columns_of(STDERR_FILENO, 80) - 1);
    while (shown.length && shown.length < line.length && (line.bytes[shown.length] & 0xc0) == 0x80)
        shown.length--;
    fprintf(stderr, "\r%.*s\x1b[K", TEXT_FORMAT(shown));
    buffer_release(&line);
    bar_is_shown = true;
}

const Progress *progress_bar(void) {
    static uint64_t last_drawn;
    static const Progress bar = {draw_bar, &last_drawn};
    return is_capable_terminal(STDERR_FILENO) ? &bar : NULL;
}
