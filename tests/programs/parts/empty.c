// Its IR shows what clang says about a platform.
void empty(void) {}
