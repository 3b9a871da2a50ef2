static const int Worth[] = { 120, 690, 260, 420 }; // knight, bishop, rook, queen

#define Pieces 4
static const int Alive = 7;
static const int Unused = 25;
