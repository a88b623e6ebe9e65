// This clause says nothing of orderings.
legalize G_LOAD { legal s32; }
