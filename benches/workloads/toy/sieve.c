#include <stdbool.h>
#include <stdio.h>

enum { LIMIT = 10000 };
bool is_composite[LIMIT];

int main(void) {
    int count = 0, largest = 0;
    for (int n = 2; n < LIMIT; n++) {
        if (is_composite[n]) continue;
        count += 1;
        largest = n;
        for (int multiple = n * n; multiple < LIMIT; multiple += n) is_composite[multiple] = true;
    }
    printf("%d primes below %d, the largest %d\n", count, LIMIT, largest);
    return 0;
}
