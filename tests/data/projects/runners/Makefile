CFLAGS = -O2 -pthread

probe: probe.o sum.o
	$(CC) $(CFLAGS) $^ -o $@

check: probe
	./probe threads
	./probe fork
	./probe data data/numbers.txt
