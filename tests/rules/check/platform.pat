include "../machine.pat";

architecture "one" if triple("demo");
architecture "two";
extension "wide": "one";
extension "mul": "divid";
demand "mul";
feature quick = divide;
cpu "a": "one", "two";
cpu "b" { laod 2; }
timing load: 3;
cpu "c" { load 2; load 3; }
assume "mul" if tripel("demo");
refuse "no" if cpu("*a*");

object { machin 3; }
object { nop 0, 0, 0; }
object { absolute 4; }
assembly { comment 1; }
foreign_set { mapping "$a"; }

inline_assembly { register "r": GRP; }
inline_assembly { register "r": pair(f7); }
inline_assembly { register "w": FPR(f64); }
inline_assembly { alias a0..a2: r0..r1; }
inline_assembly { flag_output ADD(0, 1); }
