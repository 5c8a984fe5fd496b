/* Mathematics, calendars, the environment, one thread, and the end of a program. */
#define _GNU_SOURCE
#include <complex.h>
#include <errno.h>
#include <fenv.h>
#include <getopt.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "show.h"

static void mathematics(void) {
    int part;
    double whole, sine, cosine;
    long double wide;
    REAL(sin(1)), REAL(cbrtf(27)), REAL(sqrtl(2)), REAL(pow(2, 0.5)), REAL(atan2f(1, 2));
    REAL(fmodl(7, 4)), REAL(fma(2, 3, 4)), REAL(ldexp(3, 4)), REAL(ldexpl(3, -1)), REAL(lgamma(5));
    REAL(frexp(48, &part)), NUMBER(part), REAL(remquo(7, 2, &part)), NUMBER(part);
    REAL(modf(-2.25, &whole)), REAL(whole), REAL(modfl(3.5L, &wide)), REAL(wide);
    NUMBER(lround(-2.5)), NUMBER(llrintf(2.5F)), NUMBER(ilogb(1000)), REAL(nan(""));
    NUMBER(__fpclassifyf(1e-40F)), NUMBER(__fpclassify(0));
    sincos(0.5, &sine, &cosine);
    REAL(sine), REAL(cosine);
    errno = 0;
    REAL(log(0)), NUMBER(errno);
    const double complex number = whole + 2 * I;
    REAL(cabs(number)), REAL(cimag(csqrt(number))), REAL(creal(cpow(number, number)));
    REAL(cabsf(number)), REAL(cimagf(cexpf(number))), REAL(crealf(cpowf(number, 1.5F)));
    REAL(cimag(ctanh(number))), REAL(lgamma_r(-0.5, &part)), NUMBER(part);
    NUMBER(fesetround(FE_TONEAREST)), NUMBER(feclearexcept(FE_ALL_EXCEPT));
    REAL(creal(3 / number)), REAL(__imag__(3 / (float complex)number));
    REAL(creal(number * __builtin_complex((double)INFINITY, (double)NAN)));
}

static void calendars(void) {
    const time_t moment = 951827696;
    char text[64];
    struct tm calendar = *gmtime(&moment);
    NUMBER(strftime(text, sizeof text, "%F %T %a %j %%", &calendar)), STRING(text);
    NUMBER(strftime(text, 4, "%F", &calendar)), STRING(asctime(&calendar));
    STRING(ctime_r(&moment, text)), NUMBER(strftime(text, 64, "%s", &calendar)), STRING(text);
    STRING(strptime("2024-01-31 rest", "%F", &calendar));
    calendar.tm_mon++;
    NUMBER(timegm(&calendar)), NUMBER(calendar.tm_mday), REAL(difftime(10, 4));
    struct timespec before, after;
    struct timeval now;
    clock_gettime(CLOCK_MONOTONIC, &before);
    usleep(1000), nanosleep(&(struct timespec){0, 1000}, NULL);
    clock_gettime(CLOCK_MONOTONIC, &after);
    NUMBER(after.tv_sec > before.tv_sec || after.tv_nsec > before.tv_nsec);
    NUMBER(gettimeofday(&now, NULL)), NUMBER(time(NULL) + 1 >= now.tv_sec), NUMBER(clock() > 0);
    NUMBER(getrusage(RUSAGE_SELF, &(struct rusage){0}));
    NUMBER(timespec_get(&after, TIME_UTC)), NUMBER(clock_getres(CLOCK_MONOTONIC, &after));
}

static void surroundings(void) {
    STRING(getenv("TONE"));
    setenv("TONE", "low", 0), setenv("TONE", "high", 0);
    STRING(getenv("TONE"));
    setenv("TONE", "high", 1);
    STRING(getenv("TONE")), NUMBER(unsetenv("TONE")), STRING(getenv("TONE"));
    char bytes[4096];
    struct sigaction old;
    NUMBER(getcwd(bytes, sizeof bytes)[0]), NUMBER(sysconf(_SC_CLK_TCK)), NUMBER(sysconf(-1));
    NUMBER(getrandom(bytes, 8, 0)), NUMBER(syscall(SYS_getrandom, bytes, 4, 0));
    NUMBER(syscall(SYS_gettid) == getpid()), NUMBER(sigaction(SIGUSR1, NULL, &old));
}

static void options(void) {
    int quiet = 0, position = -1;
    const struct option names[] = {{"size", 1, NULL, 's'}, {"quiet", 0, &quiet, 7}, {0}};
    char *words[] = {"test", "-vn3", "-n", "4", "-x", "--size=5", "--si", "6", "--quiet", "--no",
                     "-o", "--", "-v", NULL};
    for (int code; (code = getopt_long(13, words, ":vn:o::", names, &position)) != -1;)
        NUMBER(code), STRING(optarg), NUMBER(optind), NUMBER(position + quiet);
    NUMBER(optind), optind = 1;
    NUMBER(getopt(2, (char *[]){"test", "-n", NULL}, ":n:")), NUMBER(optopt), optind = 1;
    NUMBER(getopt(2, (char *[]){"test", "file", NULL}, "n")), NUMBER(optind);
    char *mixed[] = {"test", "a", "-vn", "3", "b", "c", "--size", "4", "d", "--", "-v", NULL};
    optind = 0;
    for (int code; (code = getopt_long(11, mixed, "vn:", names, NULL)) != -1;)
        NUMBER(code), STRING(optarg), NUMBER(optind);
    NUMBER(optind);
    for (int i = 0; i < 11; i++)
        STRING(mixed[i]);
}

static void once(void) { STRING("once"); }

static void one_thread(void) {
    pthread_once_t control = PTHREAD_ONCE_INIT;
    pthread_once(&control, once), pthread_once(&control, once);
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    NUMBER(pthread_mutex_lock(&lock)), NUMBER(pthread_mutex_unlock(&lock));
    pthread_key_t key;
    NUMBER(pthread_key_create(&key, NULL)), NUMBER(pthread_setspecific(key, "mine"));
    STRING(pthread_getspecific(key));
}

static void handle(int number) { NUMBER(number); }

static void waits_and_signals(void) {
    NUMBER(signal(SIGUSR1, handle) == SIG_DFL), NUMBER(raise(SIGUSR1));
    struct sigaction old;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = SIG_IGN}, &old);
    NUMBER(old.sa_handler == handle), NUMBER(raise(SIGUSR1));
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    const struct timespec deadline = {time(NULL) + 1};
    pthread_mutex_lock(&lock);
    NUMBER(pthread_cond_timedwait(&condition, &lock, &deadline));
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    NUMBER(now.tv_sec >= deadline.tv_sec);
}

static void last(void) { STRING("last"); }

int main(void) {
    waits_and_signals();
    atexit(last), atexit(once);
    mathematics(), calendars(), surroundings(), options(), one_thread();
    exit(0);
}
