// Calls and the stack, for a target that declares `ReadSP` and `WriteSP`.

legalize G_PARAMS, G_CALL, G_RETURN, G_DYN_STACKALLOC, G_FRAME_ADDRESS, G_RETURN_ADDRESS { custom; }
legalize G_STACKSAVE, G_STACKRESTORE { legal; }

select stack_save: G_STACKSAVE() => ReadSP();
select stack_restore: G_STACKRESTORE(saved) => WriteSP(saved);

// Shrink wrapping marks where the frame is built and taken down. Without marks, that is on entry and at every exit.
for I in [Prologue, Epilogue] {
    inst I() { asm ""  does barrier }
}
role prologue: Prologue;
role epilogue: Epilogue;
