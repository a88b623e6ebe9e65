/* Maps the file `block` at an address, and calls the code at an offset in it. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

long host_variable = 9;

void show(long number) { printf("%ld ", number); }

int main(int count, char **arguments) {
    int file = open("block", O_RDONLY);
    char *base = (char *)atol(arguments[1]);
    if (mmap(base, lseek(file, 0, SEEK_END), PROT_READ | PROT_EXEC, MAP_PRIVATE, file, 0) != base) return 1;
    ((void (*)(void))(base + atol(arguments[2])))();
    return 0;
}
