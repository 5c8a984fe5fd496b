/* More thread-local data than a library with static TLS could be loaded with. */
_Thread_local char plenty[1 << 16];

void plugged(void) { plenty[0]++; }
