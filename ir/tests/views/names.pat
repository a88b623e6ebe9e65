// Names that Rust, or the code of the views, has other uses for.
encoding 8;
register r0..r3: 32;
class GPR: s32 = r0..r3;

enum view { up, down }
enum Place { near, far, gone }
fn further(place) -> Place = match place { near => far, _ => place };
fn nearer(place) -> Place = match place { Place.gone => Place.far, gone => gone, far => near };
fn name(place) -> Place = match place { _ => near };
fn of_another(place) -> Place = match place { view.up => near, _ => far };
enum self { only }
imm bit range 0..2;
label anywhere;

inst inst(out inst: GPR, inst_: GPR, self: bit, type: view) {
    asm "i"  bits inst:2 inst_:2 self:1 type:1 00  does inst = inst_ + self + type
}
inst View(out opcode: GPR, operands: Place, function: self) { asm "v"  bits opcode:2 operands:1 function:1 0000  does opcode = operands }
inst operands(p: IntPred, Self: anywhere) { asm "o"  bits p:4 Self:4  does if p { jump(Self) } }
inst T() { asm "t"  bits 0000 0001  does trap }
inst crate() { asm "c"  bits 0000 0010  does trap }
inst None() { asm "n"  bits 0000 0011  does trap }
inst fn() { asm "f"  bits 0000 0100  does trap }
