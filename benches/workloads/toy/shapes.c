#include <stdint.h>
#include <stdio.h>

typedef struct { float x, y; } Vector;
typedef struct { Vector position, velocity; double mass; int16_t bounces; } Body;

Vector sum(Vector a, Vector b) {
    Vector result = { a.x + b.x, a.y + b.y };
    return result;
}

Body moved(Body body) {
    body.position = sum(body.position, body.velocity);
    body.velocity.y -= 0.5f;
    if (body.position.y < 0) {
        body.position.y = -body.position.y;
        body.velocity.y = -body.velocity.y * 0.5f;
        body.bounces += 1;
    }
    return body;
}

int main(void) {
    Body start = { { 0, 4 }, { 0.25, 0 }, 2.5 }, body = start;
    for (int step = 0; step < 16; step++) body = moved(body);
    printf("from height %.2f to x = %.2f\n", start.position.y, body.position.x);
    printf("%d bounces, and then x = %.2f\n", body.bounces, moved(body).position.x);
    return 0;
}
