include "../machine.pat";

object { relocation 1: target { field 0: 0..32; } }
object { relocation 2: symbol { relative; } }
object { relocation 3: symbol { field 0: 0..8;  field 16: 12..16; } }
object { relocation 4: entry { field 60: 0..8; } }
object { relocation 5: callee { signed 8;  field 0: 0..8; } }
object { stub 1, 2, 3; }
