// A thread-local for threads.c to reach in another module.
__thread int elsewhere[3] = {10, 20, 30};

int *address_of_elsewhere(void) { return elsewhere; }
