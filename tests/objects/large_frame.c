// -Wframe-larger-than warns of the one function that is over.
//! on: m4 aarch64
//! flags: -Wframe-larger-than=256
//! warning: the frame has 10\d\d bytes, which is over the limit of 256
void fill(char *);
void small(void) { char buffer[64]; fill(buffer); }
void large(void) { char buffer[1000]; fill(buffer); }
