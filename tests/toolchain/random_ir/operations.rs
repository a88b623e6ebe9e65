//! Random instructions. None has undefined behaviour or gives poison, and no NaN's bits are ever seen.

use super::program::{BUFFER, Generator};
use super::types::{Lane, Plain, Type, pick};

impl Generator {
    fn word(&mut self, choices: &'static str) -> &'static str {
        pick(&mut self.rng, &choices.split(' ').collect::<Vec<_>>())
    }

    /// A value of a type: most often a recent one, or else a constant or a conversion.
    pub fn value(&mut self, ty: &Type) -> String {
        let mut alike: Vec<_> = self.known.iter_mut().filter(|known| known.ty == *ty).collect();
        if !alike.is_empty() && self.rng.u8(..5) != 0 {
            let index = self.rng.usize(..alike.len()).max(self.rng.usize(..alike.len()));
            alike[index].is_used = true;
            return alike[index].name.clone();
        }
        match *ty {
            Type::Plain(to) if alike.is_empty() && !self.known.is_empty() && self.rng.u8(..4) != 0 => {
                self.conversion(to)
            }
            _ => ty.constant(&mut self.rng),
        }
    }

    pub fn plain(&mut self, ty: Plain) -> String {
        self.value(&Type::Plain(ty))
    }

    fn intrinsic(
        &mut self,
        name: &str,
        result: impl ToString,
        overloads: &[Plain],
        arguments: &[(Plain, &str)],
    ) -> String {
        let suffix: String = overloads.iter().map(|ty| format!(".{}", ty.suffix())).collect();
        let arguments: Vec<_> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        self.emit(format!("call {} @llvm.{name}{suffix}({})", result.to_string(), arguments.join(", ")))
    }

    fn select(&mut self, condition: &str, ty: Plain, a: &str, b: &str) -> String {
        self.emit(format!("select {} {condition}, {ty} {a}, {ty} {b}", ty.with_bits(1)))
    }

    fn without_nans(&mut self, x: String, ty: Plain) -> String {
        if !ty.is_float() {
            return x;
        }
        let is_nan = self.emit(format!("fcmp uno {ty} {x}, {x}"));
        self.select(&is_nan, ty, &ty.constant_of(|| "77.0".into()), &x)
    }

    pub fn reinterpret(&mut self, x: String, from: Plain, to: Plain) -> String {
        let x = self.without_nans(x, from);
        if from == to { x } else { self.emit(format!("bitcast {from} {x} to {to}")) }
    }

    pub fn resize(&mut self, x: String, from: Plain, to: Plain) -> String {
        let cast = if to.bits() < from.bits() { "trunc" } else { self.word("zext sext") };
        if from == to { x } else { self.emit(format!("{cast} {from} {x} to {to}")) }
    }

    /// Any known value, as type `to`.
    fn conversion(&mut self, to: Plain) -> String {
        let index = self.rng.usize(..self.known.len());
        let (mut x, mut ty) = (self.known[index].name.clone(), self.known[index].ty.clone());
        let from = loop {
            let members = if let Type::Plain(from) = ty { break from } else { ty.members() };
            let index = self.rng.usize(..members.len());
            (x, ty) = (self.emit(format!("extractvalue {ty} {x}, {index}")), members[index].clone());
        };
        // The libraries convert nothing wider, and no double to a half.
        let converts = from.lanes == to.lanes && from.lane_bits().max(to.lane_bits()) <= 64;
        match (from.lane, to.lane) {
            (Lane::Integer(_), Lane::Integer(_)) if from.lanes == to.lanes => self.resize(x, from, to),
            (Lane::Integer(_), Lane::Float(32..)) if converts => {
                let cast = self.word("sitofp uitofp");
                self.emit(format!("{cast} {from} {x} to {to}"))
            }
            (Lane::Float(_), Lane::Integer(2..)) if converts => {
                let name = self.word("fptosi.sat fptoui.sat");
                self.intrinsic(name, to, &[to, from], &[(from, &x)])
            }
            (Lane::Float(old), Lane::Float(new)) if converts && old != new && old != 4 * new => {
                self.emit(format!("{} {from} {x} to {to}", if old < new { "fpext" } else { "fptrunc" }))
            }
            _ => {
                let (own, wanted) = (Plain::integer(from.bits()), Plain::integer(to.bits()));
                let bits = self.reinterpret(x, from, own);
                let bits = self.resize(bits, own, wanted);
                self.reinterpret(bits, wanted, to)
            }
        }
    }

    pub fn condition(&mut self, lanes: Option<u32>) -> String {
        let alike: Vec<_> = self.palette.iter().copied().filter(|ty| ty.lanes == lanes).collect();
        let ty = if alike.is_empty() { Plain { lane: Lane::Integer(8), lanes } } else { pick(&mut self.rng, &alike) };
        let (a, b) = (self.plain(ty), self.plain(ty));
        if !ty.is_float() {
            let predicate = self.word("eq ne ugt uge ult ule sgt sge slt sle");
            return self.emit(format!("icmp {predicate} {ty} {a}, {b}"));
        }
        if self.rng.u8(..4) == 0 {
            let mask = ((self.rng.u32(..256) << 2) | (self.rng.u32(..2) * 3)).to_string();
            return self.intrinsic("is.fpclass", ty.with_bits(1), &[ty], &[(ty, &a), (Plain::integer(32), &mask)]);
        }
        let predicate = self.word("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true");
        self.emit(format!("fcmp {predicate} {ty} {a}, {b}"))
    }

    pub fn operation(&mut self) {
        let mut ty = self.random_type();
        let value = match (self.rng.u8(..20), ty.clone()) {
            (0, _) if !self.callees.is_empty() => {
                let callee = pick(&mut self.rng, &self.callees);
                ty = callee.result.clone();
                self.call(&callee)
            }
            (1, _) => {
                let (condition, a, b) = (self.condition(None), self.value(&ty), self.value(&ty));
                let chosen = self.emit(format!("select i1 {condition}, {ty} {a}, {ty} {b}"));
                if self.rng.bool() { chosen } else { self.emit(format!("freeze {ty} {chosen}")) }
            }
            (2, _) => {
                let (x, offset) = (self.value(&ty), self.rng.u32(..9));
                let address = self.emit(format!("getelementptr i8, ptr %scratch, i32 {offset}"));
                let align = 1 << (offset | 8).trailing_zeros();
                self.line(format!("store {ty} {x}, ptr {address}, align {align}"));
                self.emit(format!("load {ty}, ptr {address}, align {align}"))
            }
            (3, _) => return self.block_operation(),
            (4..=7, Type::Plain(ty)) if ty.lane_bits().is_multiple_of(8) && ty.bits() <= 512 => self.access(ty),
            (8 | 9, Type::Plain(ty)) => self.conversion(ty),
            (10, Type::Plain(ty)) => {
                let (condition, a, b) = (self.condition(ty.lanes), self.plain(ty), self.plain(ty));
                self.select(&condition, ty, &a, &b)
            }
            (11..=13, Type::Plain(ty)) if ty.lanes.is_some() => self.lane_operation(ty),
            (_, Type::Plain(ty)) if ty.is_float() => self.float_operation(ty),
            (_, Type::Plain(ty)) => self.integer_operation(ty),
            _ => {
                let index = self.rng.usize(..ty.members().len());
                let member = &ty.members()[index];
                let (whole, part) = (self.value(&ty), self.value(member));
                self.emit(format!("insertvalue {ty} {whole}, {member} {part}, {index}"))
            }
        };
        self.remember(value, ty);
    }

    /// A place in the buffer with room for 64 bytes, and what it is aligned to.
    fn address(&mut self) -> (String, u32) {
        let align = pick(&mut self.rng, &[1, 1, 2, 4, 8, 16]);
        let offset = 48 + self.rng.u32(..(BUFFER - 64 - 96) / align + 1) * align;
        let start = format!("getelementptr (i8, ptr @buffer, i32 {offset})");
        if self.rng.bool() {
            return (start, align);
        }
        let (narrow, ty) = (Plain::integer(2), Plain::integer(pick(&mut self.rng, &[3, 8, 19, 32, 64, 70])));
        let index = self.plain(narrow);
        let index = self.resize(index, narrow, ty);
        (self.emit(format!("getelementptr [{align} x i8], ptr {start}, {ty} {index}")), align)
    }

    fn block_operation(&mut self) {
        let ((to, to_align), length) = (self.address(), self.rng.u32(..40));
        let (name, source) = if self.rng.bool() {
            ("memset.p0.i32", format!("i8 {}", self.plain(Plain::integer(8))))
        } else {
            let (from, align) = self.address();
            ("memmove.p0.p0.i32", format!("ptr align {align} {from}"))
        };
        self.line(format!("call void @llvm.{name}(ptr align {to_align} {to}, {source}, i32 {length}, i1 false)"));
    }

    /// A store and a load, which may overlap.
    fn access(&mut self, ty: Plain) -> String {
        let (x, (to, to_align), (from, align)) = (self.plain(ty), self.address(), self.address());
        let (x, volatile) = (self.without_nans(x, ty), self.word("   volatile"));
        let is_word = matches!(ty, Plain { lane: Lane::Integer(8 | 16 | 32), lanes: None });
        if is_word && 8 * align >= ty.bits() && self.rng.bool() {
            let operation = self.word("xchg add sub and nand or xor max min umax umin");
            return self.emit(format!("atomicrmw {operation} ptr {from}, {ty} {x} seq_cst"));
        }
        if ty.count() > 1 && ty.lane_bits().is_power_of_two() && self.rng.u8(..4) == 0 {
            let (mask, suffix) = (format!("{} {}", ty.with_bits(1), self.condition(ty.lanes)), ty.suffix());
            self.line(format!("call void @llvm.masked.store.{suffix}.p0({ty} {x}, ptr align {to_align} {to}, {mask})"));
            return self
                .emit(format!("call {ty} @llvm.masked.load.{suffix}.p0(ptr align {align} {from}, {mask}, {ty} {x})"));
        }
        self.line(format!("store {volatile} {ty} {x}, ptr {to}, align {to_align}"));
        self.emit(format!("load {volatile} {ty}, ptr {from}, align {align}"))
    }

    fn lane_index(&mut self, ty: Plain) -> String {
        if self.rng.u8(..3) != 0 {
            return self.rng.u32(..ty.count()).to_string();
        }
        let index = self.plain(Plain::integer(32));
        self.emit(format!("urem i32 {index}, {}", ty.count()))
    }

    fn lane_operation(&mut self, ty: Plain) -> String {
        let (a, lane) = (self.plain(ty), ty.scalar());
        let x = match self.rng.u8(..4) {
            0 => self.plain(lane),
            1 if !ty.is_float() => {
                let name = format!("vector.reduce.{}", self.word("add mul and or xor smax smin umax umin"));
                self.intrinsic(&name, lane, &[ty], &[(ty, &a)])
            }
            2 => {
                let index = self.lane_index(ty);
                self.emit(format!("extractelement {ty} {a}, i32 {index}"))
            }
            _ => {
                let from = if self.rng.bool() { ty } else { Plain { lanes: Some(self.rng.u32(1..6)), ..ty } };
                let (a, b, mask) = (self.plain(from), self.plain(from), ty.with_bits(32));
                let lanes = mask.constant_of(|| self.rng.u32(..2 * from.count()).to_string());
                return self.emit(format!("shufflevector {from} {a}, {from} {b}, {mask} {lanes}"));
            }
        };
        let index = self.lane_index(ty);
        self.emit(format!("insertelement {ty} {a}, {lane} {x}, i32 {index}"))
    }

    fn float_operation(&mut self, ty: Plain) -> String {
        let (a, b) = (self.plain(ty), self.plain(ty));
        match self.word("fadd fsub fmul fdiv fadd fmul frem fneg unary unary binary") {
            "fneg" => self.emit(format!("fneg {ty} {a}")),
            "unary" => {
                let name = self.word("fabs sqrt floor ceil trunc round rint nearbyint roundeven");
                self.intrinsic(name, ty, &[ty], &[(ty, &a)])
            }
            "binary" => {
                let (name, b) = (self.word("copysign minimum maximum"), self.without_nans(b, ty));
                self.intrinsic(name, ty, &[ty], &[(ty, &a), (ty, &b)])
            }
            operator => self.emit(format!("{operator} {ty} {a}, {b}")),
        }
    }

    fn shift_amount(&mut self, ty: Plain) -> String {
        let bits = ty.lane_bits();
        if bits < 3 || self.rng.bool() {
            let (is_splat, first) = (self.rng.bool(), self.rng.u32(..bits));
            return ty.constant_of(|| if is_splat { first } else { self.rng.u32(..bits) }.to_string());
        }
        let amount = self.plain(ty);
        let low = self.emit(format!("and {ty} {amount}, {}", ty.splat(i64::from(bits.next_power_of_two()) - 1)));
        let limit = ty.splat(i64::from(bits) - 1);
        if bits.is_power_of_two() { low } else { self.intrinsic("umin", ty, &[ty], &[(ty, &low), (ty, &limit)]) }
    }

    fn integer_operation(&mut self, ty: Plain) -> String {
        let (a, bits, truth) = (self.plain(ty), ty.lane_bits(), ty.with_bits(1));
        let kind = self.word("plain plain plain plain shift shift divide unary binary binary funnel overflow compare");
        if kind == "shift" {
            let amount = self.shift_amount(ty);
            return match self.word("shl lshr ashr shl lshr ashr ushl.sat sshl.sat") {
                name if name.ends_with("sat") => self.intrinsic(name, ty, &[ty], &[(ty, &a), (ty, &amount)]),
                operator => self.emit(format!("{operator} {ty} {a}, {amount}")),
            };
        }
        if kind == "unary" {
            return match self.word("abs ctlz cttz ctpop bitreverse bswap") {
                name @ ("abs" | "ctlz" | "cttz") => {
                    self.intrinsic(name, ty, &[ty], &[(ty, &a), (Plain::integer(1), "false")])
                }
                "bswap" if !bits.is_multiple_of(16) => self.emit(format!("sub {ty} zeroinitializer, {a}")),
                name => self.intrinsic(name, ty, &[ty], &[(ty, &a)]),
            };
        }
        let b = self.plain(ty);
        let both = [(ty, a.as_str()), (ty, b.as_str())];
        match kind {
            "divide" if bits > 2 => {
                let (operator, next) =
                    (self.word("udiv sdiv urem srem"), self.emit(format!("add {ty} {b}, {}", ty.splat(1))));
                let is_unsafe = self.emit(format!("icmp ult {ty} {next}, {}", ty.splat(2)));
                let constant = ty.splat(self.rng.i64(2..1 << (bits - 1).min(11)) * pick(&mut self.rng, &[1, -1]));
                let divisor = if self.rng.bool() { constant } else { self.select(&is_unsafe, ty, &constant, &b) };
                self.emit(format!("{operator} {ty} {a}, {divisor}"))
            }
            "binary" => {
                let name = self.word("smin smax umin umax uadd.sat sadd.sat usub.sat ssub.sat");
                self.intrinsic(name, ty, &[ty], &both)
            }
            "funnel" => {
                let (name, amount, low) = (self.word("fshl fshr"), self.plain(ty), pick(&mut self.rng, &both));
                self.intrinsic(name, ty, &[ty], &[both[0], low, (ty, &amount)])
            }
            "overflow" => {
                let (name, pair) = (self.word("uadd sadd usub ssub umul smul"), format!("{{ {ty}, {truth} }}"));
                let results = self.intrinsic(&format!("{name}.with.overflow"), &pair, &[ty], &both);
                let overflowed = self.emit(format!("extractvalue {pair} {results}, 1"));
                self.remember(overflowed, Type::Plain(truth));
                self.emit(format!("extractvalue {pair} {results}, 0"))
            }
            "compare" if bits > 1 && self.rng.bool() => {
                let name = self.word("scmp ucmp");
                self.intrinsic(name, ty, &[ty, ty], &both)
            }
            "compare" => {
                let condition = self.condition(ty.lanes);
                self.resize(condition, truth, ty)
            }
            _ => {
                let operator = self.word("add sub mul and or xor");
                self.emit(format!("{operator} {ty} {a}, {b}"))
            }
        }
    }
}
