// A fence against this thread's signal handlers only holds the compiler back. The target selects the others.

legalize G_FENCE { legal; }

inst CompilerBarrier() { asm ""  does barrier }
select signal_fence: G_FENCE(_, 0) => CompilerBarrier();
