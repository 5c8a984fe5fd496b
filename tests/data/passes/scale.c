void note(float);

void scale(float *restrict out, const float *restrict in, int count) {
    for (int i = 0; i < count; i++)
        out[i] = in[i] * 3;
}

int sum(const int *values) {
    int total = 0;
    _Pragma("clang loop unroll(disable) vectorize(disable)") for (int i = 0; i < 24; i++) total = total * 3 + values[i];
    return total;
}
