// What `session.gdb` steps through.
enum Colour { RED, GREEN = 5 };
struct Point { int x, y; };
struct Shape { struct Point corner; enum Colour colour; unsigned is_filled : 1; const char *name; };

volatile int total = 3;
struct Shape last;

__attribute__((noinline)) int area(struct Shape *shape, int scale) {
    total += shape->corner.x;
    total *= shape->corner.y;
    last = *shape;
    return total * scale;
}

static inline int doubled(struct Shape *shape, int scale) {
    return area(shape, scale) + scale;
}

__attribute__((noinline)) int descend(int depth) {
    struct Shape shape = {{depth + 2, 4}, GREEN, 1, "box"};
    total += depth ? descend(depth - 1) : doubled(&shape, total);
    return total + depth;
}

int main(void) {
    total += descend(total - 1);
    return 0;
}
