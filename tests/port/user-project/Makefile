solver: solver.c
	$(CC) -g -O2 $(shell pkg-config --cflags vmon) -o $@ $< $(shell pkg-config --libs vmon)

solver-static: solver.c
	$(CC) -g -O2 -static $(shell pkg-config --cflags vmon) -o $@ $< \
	    $(shell pkg-config --variable=auto_object vmon) $(shell pkg-config --static --libs vmon)
