static const int Worth[] = { 120, 330, 200, 950 }; // knight, bishop, rook, queen

#define Pieces 4
static const int Alive = 7;
static const int Unused = 25;
