/* Many channels at once on a GPU, one thread to a channel. The output is interleaved. */
constexpr int TAPS = 20;

/* Each thread keeps its channel's weights and recent samples in registers. */
__global__ void __launch_bounds__(1024, 2)
    echo(float *out, const float *samples, const float *weights, int channels, int frames) {
    const int channel = blockIdx.x * blockDim.x + threadIdx.x;
    if (channel >= channels)
        return;
    float weight[TAPS], recent[TAPS] = {};
#pragma unroll
    for (int tap = 0; tap < TAPS; tap++)
        weight[tap] = weights[channel * TAPS + tap];
#pragma unroll 1
    for (int frame = 0; frame < frames; frame++) {
#pragma unroll
        for (int tap = TAPS - 1; tap > 0; tap--)
            recent[tap] = recent[tap - 1];
        recent[0] = samples[channel * frames + frame];
        float sum = 0;
#pragma unroll
        for (int tap = 0; tap < TAPS; tap++)
            sum += weight[tap] * recent[tap];
        out[frame * channels + channel] = sum;
    }
}
