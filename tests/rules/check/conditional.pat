if small { inst Never() { asm ""  does trap } }
