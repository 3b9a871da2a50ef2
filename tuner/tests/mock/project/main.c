/* An engine with no options: the embedded one, behind weights that are compiled in. */
#include <stdio.h>
#include <string.h>

#include "weights.h"

_Static_assert(Pieces == 4, "there are four pieces");

/* The engine would keep its own, far better value in place of one that is out of range. */
static int within_range(int piece) {
    static const int least[] = {100, 100, 200, 400}, most[] = {700, 700, 1100, 2000};
    if (Worth[piece] < least[piece]) return least[piece];
    return Worth[piece] > most[piece] ? most[piece] : Worth[piece];
}

int main(void) {
    static const char *names[] = {"knight", "bishop", "rook", "queen"};
    char line[8192];
    if (Alive != 7) return 3;
    FILE *engine = popen("\"$HIGHLANDER\" uci | grep --line-buffered -v '^option'", "w");
    for (int piece = 0; piece < Pieces; piece++)
        for (int phase = 0; phase < 2; phase++)
            fprintf(engine, "setoption name material.%s.%s value %d\n", names[piece],
                    phase ? "eg" : "mg", within_range(piece));
    while (fgets(line, sizeof line, stdin)) {
        fputs(line, engine);
        fflush(engine);
        if (!strncmp(line, "quit", 4)) break;
    }
    return pclose(engine);
}
