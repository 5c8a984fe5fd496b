/* Calls `work` in the way that its argument names. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Thread_local volatile int sink;
static pthread_barrier_t unloaded;

__attribute__((noinline)) void work(void) { sink++; }

static void *repeat(void *times) {
    for (long i = 0; i < (long)times; i++)
        work();
    return NULL;
}

static void run_threads(int rounds, int width, long times) {
    for (int round = 0; round < rounds; round++) {
        pthread_t threads[4];
        for (int i = 0; i < width; i++)
            pthread_create(&threads[i], NULL, repeat, (void *)times);
        for (int i = 0; i < width; i++)
            pthread_join(threads[i], NULL);
    }
}

static void *outlive_plugin(void *plugin) {
    ((void (*)(void))dlsym(plugin, "plugged"))();
    pthread_barrier_wait(&unloaded);
    pthread_barrier_wait(&unloaded);
    return NULL;
}

static void use_plugin(void) {
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(void))dlsym(plugin, "plugged"))();
    pthread_t thread;
    pthread_barrier_init(&unloaded, NULL, 2);
    pthread_create(&thread, NULL, outlive_plugin, plugin);
    pthread_barrier_wait(&unloaded);
    dlclose(plugin);
    pthread_barrier_wait(&unloaded);
    pthread_join(thread, NULL);
}

int main(int count, char **arguments) {
    const char *way = count > 1 ? arguments[1] : "";
    work();
    if (!strcmp(way, "threads"))
        run_threads(25, 4, 50000);
    if (!strcmp(way, "fork")) {
        run_threads(1, 1, 1); /* leaves a file that both processes would reuse */
        const pid_t child = fork();
        repeat((void *)2000000);
        run_threads(1, 1, 2000000);
        if (!child)
            _exit(0);
        wait(NULL);
    }
    if (!strcmp(way, "exec"))
        execl(arguments[0], arguments[0], NULL);
    if (!strcmp(way, "crash"))
        abort();
    if (!strcmp(way, "plugin")) {
        use_plugin();
        use_plugin();
    }
    return 0;
}
