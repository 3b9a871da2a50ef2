# The header is not listed.
engine: main.o
	$(CC) -o engine main.o
