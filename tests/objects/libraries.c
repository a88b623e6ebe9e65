// A library that the source asks for is listed for the linker.
//! on: m4 aarch64
//! has: Dependent libraries section \.deplibs.*\n.* m\n.* board support\n
#pragma comment(lib, "m")
#pragma comment(lib, "board support")
int version = 1;
