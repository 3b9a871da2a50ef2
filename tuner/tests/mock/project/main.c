/* An engine with no options: the embedded one, behind weights that are compiled in. */
#include <stdio.h>
#include <string.h>

#include "weights.h"

_Static_assert(Pieces == 4, "there are four pieces");

int main(void) {
    static const char *names[] = {"knight", "bishop", "rook", "queen"};
    char line[8192];
    if (Alive != 7) return 3;
    FILE *engine = popen("\"$HIGHLANDER\" uci | grep --line-buffered -v '^option'", "w");
    for (int piece = 0; piece < Pieces; piece++)
        for (int phase = 0; phase < 2; phase++)
            fprintf(engine, "setoption name material.%s.%s value %d\n", names[piece],
                    phase ? "eg" : "mg", Worth[piece] < 0 ? 0 : Worth[piece]);
    while (fgets(line, sizeof line, stdin)) {
        fputs(line, engine);
        fflush(engine);
        if (!strncmp(line, "quit", 4)) break;
    }
    return pclose(engine);
}
