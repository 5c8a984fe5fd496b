/* One test for each thing that a test may do. The first argument chooses it. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sum.h"

static void *work(void *unused) {
    sum_to(100000);
    return unused;
}

static int threads(void) {
    pthread_t all[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&all[i], NULL, work, NULL);
    for (int i = 0; i < 4; i++)
        pthread_join(all[i], NULL);
    return 0;
}

static int forks(void) {
    if (fork() == 0)
        _exit(work(NULL) != NULL);
    work(NULL);
    int status;
    wait(&status);
    return status != 0;
}

static int reads(const char *path) {
    FILE *file = fopen(path, "r");
    unsigned total = 0;
    for (unsigned number; file && fscanf(file, "%u", &number) == 1;)
        total += number;
    return total != sum_to(4) || getchar() != EOF;
}

/* Leaves a child in a session of its own, and adds its number to the file $CHILDREN. */
static void leave_child(void) {
    const pid_t child = fork();
    if (child == 0) {
        setsid();
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        sleep(300);
        _exit(0);
    }
    FILE *file = fopen(getenv("CHILDREN"), "a");
    fprintf(file, "%d\n", child);
    fclose(file);
}

/* Each run does more than the one before. */
static int unsteady(void) {
    FILE *file = fopen("runs.txt", "a");
    fputc('x', file);
    sum_to(100000 * ftell(file));
    return fclose(file);
}

int main(int count, char **words) {
    const char *test = count > 1 ? words[1] : "";
    if (!strcmp(test, "threads"))
        return threads();
    if (!strcmp(test, "fork"))
        return forks();
    if (!strcmp(test, "data"))
        return reads(words[2]);
    if (!strcmp(test, "unsteady"))
        return unsteady();
    if (!strcmp(test, "leave") || !strcmp(test, "hang"))
        leave_child();
    if (!strcmp(test, "hang"))
        sleep(300);
    work(NULL);
    if (!strcmp(test, "crash"))
        raise(SIGSEGV);
    return 0;
}
