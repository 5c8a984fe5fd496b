/* Descriptors, pipes, folders, the environment, regular expressions and a FILE's own buffer. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <regex.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "show.h"

#define FAILURE(call) (errno = 0, NUMBER((call) ? errno : -1))

static void pipes(void) {
    int ends[2], saved = dup(1);
    char text[16] = {0};
    fflush(stdout);
    pipe(ends);
    dup2(ends[1], 1);
    printf("hidden");
    fflush(stdout);
    dup2(saved, 1);
    close(saved);
    NUMBER(read(ends[0], text, 3));
    FAILURE(lseek(ends[0], 0, SEEK_SET) < 0);
    FAILURE(read(ends[1], text, 1) < 0);
    FAILURE(!fdopen(ends[0], "w"));
    NUMBER(read(ends[0], text + 3, 9));
    STRING(text);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    FAILURE(read(ends[0], text, 1) < 0);
    close(ends[1]);
    NUMBER(read(ends[0], text, 1));
    close(ends[0]);
    FAILURE(close(ends[0]));
    FAILURE(dup(99) < 0);
    pipe(ends);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN);
    FAILURE(write(ends[1], "x", 1) < 0);
    close(ends[1]);
}

static void shared_position(void) {
    const int first = open("shared", O_RDWR | O_CREAT, 0600), second = fcntl(first, F_DUPFD, 40);
    write(first, "abc", 3);
    close(first);
    NUMBER(second);
    NUMBER(lseek(second, 0, SEEK_CUR));
    close(second);
}

static int count_entries(const char *path) {
    DIR *folder = opendir(path);
    int count = 0;
    for (struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_type == DT_DIR ? 100 : (int)strlen(entry->d_name);
    closedir(folder);
    return count;
}

static void folders(void) {
    struct stat status;
    char path[4096], name[] = "tempXXXXXX";
    FAILURE(!fopen("missing/file", "w"));
    FAILURE(!fopen("shared/file", "w"));
    FAILURE(mkdir("a/b", 0700));
    NUMBER(mkdir("a", 0700) + mkdir("a/b/", 0700));
    FAILURE(mkdir("a", 0700));
    FAILURE(!fopen("a", "w"));
    FAILURE(!opendir("shared"));
    fclose(fopen("./a//b/../one", "w"));
    NUMBER(count_entries("a"));
    NUMBER(stat("a/b", &status) == 0 && S_ISDIR(status.st_mode));
    FAILURE(rmdir("a"));
    FAILURE(unlink("a/b"));
    FAILURE(rmdir("a/one"));
    FAILURE(rename("a", "a/b/c"));
    NUMBER(rename("a", "moved"));
    NUMBER(chdir("moved/b"));
    STRING(strrchr(getcwd(path, sizeof path), '/'));
    STRING(strrchr(realpath("../one", path), '/'));
    FAILURE(!getcwd(path, 2));
    NUMBER(chdir("../.."));
    const int folder = open("moved", O_RDONLY | O_DIRECTORY);
    FAILURE(read(folder, path, 1) < 0);
    NUMBER(unlinkat(folder, "one", 0) + unlinkat(folder, "b", AT_REMOVEDIR) + remove("moved"));
    NUMBER(count_entries(mkdtemp(name)));
    FILE *nothing = fopen("/dev/null", "w+");
    fputs("lost", nothing);
    rewind(nothing);
    NUMBER(fgetc(nothing));
}

static void environment(void) {
    static char entry[] = "SECOND=two";
    clearenv();
    setenv("FIRST", "one", 0);
    setenv("FIRST", "other", 0);
    putenv(entry);
    entry[7] = 'T';
    setenv("THIRD", "", 1);
    FAILURE(setenv("A=B", "", 1));
    NUMBER(getenv("FIRS") == NULL);
    unsetenv("FIRST");
    for (char **variable = environ; *variable; variable++)
        STRING(*variable);
}

static void expressions(void) {
    regex_t compiled;
    regmatch_t groups[3];
    char message[64];
    NUMBER(regcomp(&compiled, "^([a-z]+)@(ex){1,2}", REG_EXTENDED | REG_ICASE));
    NUMBER(compiled.re_nsub);
    NUMBER(regexec(&compiled, "Who@exex.org", 3, groups, 0));
    NUMBER(groups[1].rm_eo * 100 + groups[2].rm_so);
    NUMBER(regexec(&compiled, "who@ex", 0, NULL, REG_NOTBOL));
    regfree(&compiled);
    regerror(regcomp(&compiled, "a(", REG_EXTENDED), &compiled, message, sizeof message);
    STRING(message);
}

/* As fmt does it. */
static void write_directly(FILE *stream, const char *text) {
    if (stream->_IO_write_ptr >= stream->_IO_write_end) {
        putc_unlocked(0, stream);
        stream->_IO_write_ptr--;
    }
    memcpy(stream->_IO_write_ptr, text, strlen(text));
    stream->_IO_write_ptr += strlen(text);
}

static void own_buffer(void) {
    char text[16] = {0};
    FILE *file = tmpfile();
    write_directly(file, "one ");
    write_directly(stdout, "between\n");
    fputs("two ", file);
    write_directly(file, "three");
    NUMBER(ftell(file));
    rewind(file);
    STRING(fgets(text, sizeof text, file));
    rewind(file);
    ungetc(getc(file), file);
    NUMBER(*file->_IO_read_ptr++);
    NUMBER(getc(file));
    fseek(file, 0, SEEK_END);
    fputc('x', file);
    close(fileno(file));
    FAILURE(fflush(file));
    for (int i = 0; i < 5000; i++)
        putc_unlocked(i % 50 == 49 ? '\n' : 'a' + i % 7, stdout);
}

int main(void) {
    cpu_set_t processors;
    NUMBER(sched_getaffinity(0, sizeof processors, &processors) == 0 && CPU_COUNT(&processors) > 0);
    NUMBER(pthread_equal(pthread_self(), pthread_self()) != 0);
    pipes();
    shared_position();
    folders();
    environment();
    expressions();
    own_buffer();
    write_directly(stdout, "left for the end\n");
}
