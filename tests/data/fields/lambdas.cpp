// lambdas.cpp: functions that only the numbers of their lambdas tell apart.
template <class Function> __attribute__((noinline)) int apply(Function &function, int x) {
    volatile auto *kept = &function;
    return const_cast<Function *>(kept)->operator()(x);
}

volatile int sink;

int use(int amount, int factor) {
    auto add = [amount](int x) { return x + amount; };
    auto scale = [factor](int x) { return x * factor; };
    return apply(add, 2) + apply(scale, 3);
}

int main(int count, char **) { sink = use(count + 4, count + 6); }
