include "../machine.pat";

op G_OWN<T: s32>(out d: T, x: T) { does d = x  lanes 8 apart }
inst OddWidth() { asm ""  does barrier  lanes 12 apart }
inst UnknownWord() { asm ""  does barrier  lanes 8 mixed }
inst Plain() { asm ""  does barrier  lanes 8 apart }
variant predicated: Plain => ADD;
