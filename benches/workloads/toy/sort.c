#include <stdint.h>
#include <stdio.h>

typedef struct { const char *name; uint32_t radius_km; uint8_t moons; } Planet;

enum { COUNT = 8 };
Planet planets[COUNT] = {
    { "Mercury", 2440 }, { "Venus", 6052 }, { "Earth", 6371, 1 }, { "Mars", 3390, 2 },
    { "Jupiter", 69911, 95 }, { "Saturn", 58232, 146 }, { "Uranus", 25362, 28 }, { "Neptune", 24622, 16 },
};

void swap(Planet *a, Planet *b) {
    Planet kept = *a;
    *a = *b;
    *b = kept;
}

void sort(Planet *items, uint32_t count) {
    if (count < 2) return;
    Planet *pivot = items + (count - 1);
    uint32_t smaller = 0;
    for (uint32_t i = 0; i < count - 1; i++) {
        if (items[i].radius_km < pivot->radius_km) {
            swap(&items[i], &items[smaller]);
            smaller += 1;
        }
    }
    swap(items + smaller, pivot);
    sort(items, smaller);
    sort(items + smaller + 1, count - smaller - 1);
}

int main(void) {
    sort(planets, COUNT);
    for (int i = 0; i < COUNT; i++) printf("%-8s %5u km %3d\n", planets[i].name, (unsigned)planets[i].radius_km, planets[i].moons);
    return 0;
}
