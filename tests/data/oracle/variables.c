/* Every way to declare and reach a variable or a function. */
extern int outside;
extern __attribute__((weak)) int optional;
extern __attribute__((visibility("hidden"))) int nearby;
extern _Thread_local int per_thread;
static _Thread_local int own_thread = 4;
int large[5000];
__attribute__((aligned(64))) int counter = 3;
static int hidden_count;
const char banner[] = "banner";
__attribute__((used, retain, section(".kept"))) static const int kept = 9;
static const char *const names[] = {"one", "two", "three"};

signed char narrow(signed char, unsigned short);
__attribute__((weak)) void hook(void);
_Noreturn void stop(int);
int log_line(const char *, ...);

int read_all(int i) { return outside + nearby + per_thread + own_thread++ + large[i] + counter; }
int *find_optional(void) { return &optional; }
static __attribute__((noinline)) int count(void) { return hidden_count++; }
__attribute__((constructor(200))) static void prepare(void) { hidden_count = outside; }
int twice(void) { return count() + count(); }
int again(void) __attribute__((alias("twice")));

int call_all(int i) {
    if (hook)
        hook();
    if (__builtin_expect(i > 2, 0))
        stop(i);
    log_line("%s %d %f", names[i], i, i * 0.5);
    return narrow((signed char)i, (unsigned short)i) + 1;
}
