/* write_window.c: glibc's inline functions, and libraries such as fmt, write straight into the
 * buffer of a FILE. A stream gets one when such code first asks. What is written there is passed on
 * before the library next uses any descriptor, and when the run ends. */
#include "engine/vm/library/c/files.h"

/* The fields of a FILE. The bytes from WRITE_BASE up to WRITE_POINTER are yet to be passed on. */
enum { WRITE_BASE = 32, WRITE_POINTER = 40, WRITE_END = 48, BUFFER_BASE = 56, BUFFER_END = 64 };
enum { WINDOW_SIZE = 4096 };

static void pass_on(Vm *vm, VmAddress stream) {
    const VmAddress base = load_word(vm, stream + WRITE_BASE),
                    end = load_word(vm, stream + WRITE_POINTER);
    store_word(vm, stream + WRITE_BASE, end);
    if (end > base)
        stream_write(vm, stream, text_slice(memory_rest(vm, base), 0, end - base));
}

void library_flush(Vm *vm) {
    Library *library = host_library(vm);
    if (library->is_flushing || vm_stopped(vm))
        return;
    library->is_flushing = true;
    for (uint32_t i = 0; i < library->windows.count; i++)
        pass_on(vm, library->windows.items[i]);
    library->is_flushing = false;
}

bool window_put(Vm *vm, VmAddress stream, uint8_t byte) {
    const Descriptor *descriptor = stream_descriptor(vm, stream);
    if (!descriptor || !(descriptor->flags & (OPEN_WRITE | OPEN_BOTH)) ||
        memory_load(vm, stream, 4) & FILE_UNBUFFERED)
        return false;
    VmAddress buffer = load_word(vm, stream + BUFFER_BASE);
    if (!buffer) {
        buffer = memory_allocate(vm, OBJECT_LIBRARY, WINDOW_SIZE, 0);
        HOST_PUSH(vm, &host_library(vm)->windows, stream);
    }
    const VmAddress fields[] = {buffer, buffer + 1, buffer + WINDOW_SIZE, buffer,
                                buffer + WINDOW_SIZE};
    memory_write(vm, stream + WRITE_BASE, fields, sizeof fields);
    return memory_store(vm, buffer, 1, byte);
}

void window_close(Vm *vm, VmAddress stream) {
    Library *library = host_library(vm);
    library_flush(vm);
    for (uint32_t i = 0; i < library->windows.count; i++)
        if (library->windows.items[i] == stream) {
            library->windows.items[i] = library->windows.items[--library->windows.count];
            memory_free(vm, OBJECT_LIBRARY, load_word(vm, stream + BUFFER_BASE));
            guest_fill(vm, stream + WRITE_BASE, 0, BUFFER_END + 8 - WRITE_BASE);
        }
}
