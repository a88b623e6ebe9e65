#include <stdio.h>

enum { WIDTH = 48, HEIGHT = 13, ROUNDS = 27 };

int escape_time(double cx, double cy) {
    double x = 0, y = 0;
    for (int round = 0;; round++) {
        if (round == ROUNDS || x * x + y * y > 4) return round;
        double next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
    }
}

int main(void) {
    char line[WIDTH + 1] = { 0 };
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++)
            line[column] = ".,-:=+*%#@"[escape_time((double)column / 16 - 2.25, (double)row / 6 - 1) / 3];
        puts(line);
    }
    return 0;
}
