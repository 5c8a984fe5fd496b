#include <benchmark/benchmark.h>

#include "sum.h"

static void sums(benchmark::State &state) {
    for (auto _ : state)
        sum_to(state.range(0));
}
BENCHMARK(sums)->Arg(1000)->Arg(10000);
BENCHMARK_MAIN();
