/* Effects that users put together: a patch is a small program that maps each sample. */
#include "irlens_concrete.h"
#include "tone.h"

/* Each has one operand. A skip passes over the next two instructions. */
enum { GAIN, ADD, SKIP_IF_BELOW, STOP };

/* Runs the patch on each sample, in place. */
void patch_apply(const int16_t *patch, int16_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t level = samples[i];
        for (int pc = 0;; pc += 2) {
            const int32_t operand = patch[pc + 1];
            const long opcode = irlens_concrete(patch[pc]);
            if (opcode == STOP)
                break;
            if (opcode == GAIN)
                level = level * operand / TONE_UNITY;
            else if (opcode == ADD)
                level += operand;
            else if (level < operand)
                pc += 4;
        }
        samples[i] = tone_clamp(level);
    }
}
