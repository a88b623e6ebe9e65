//! Arithmetic on integers in memory, a word at a time. The `lower` rules say the other operations in terms of these.

use smallvec::smallvec;
use tinsel_ir::insts::result_values;
use tinsel_ir::mir::{Access, Cursor, Inst, Opcode, Operand, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, op};

use super::home::Home;
use super::{Mover, Outcome, Outcomes, copy_bytes};

impl Mover<'_> {
    pub(super) fn on_integers(&mut self, cursor: &mut Cursor, inst: Inst) -> Option<Outcomes> {
        let (opcode, ty) = (cursor.function.opcode(inst), cursor.ty(result_values(cursor.function, inst).next()?));
        let bits = ty.bits();
        let home = match opcode {
            op::G_ICMP => {
                let icmp = cursor.function.view(inst, view::G_ICMP);
                let [a, b] = [icmp.a, icmp.b].map(|input| self.home(cursor, input));
                let holds = compare(cursor, icmp.p, a, b, cursor.ty(icmp.a).bits());
                return Some(smallvec![Outcome::Value(holds)]);
            }
            op::G_CTLZ | op::G_CTTZ | op::G_CTPOP => {
                let x = self.whole_words(cursor, cursor.function.unary(inst).x, bits, false);
                let count = count_bits(cursor, opcode, x, bits);
                return Some(smallvec![Outcome::Value(cursor.convert(op::G_ZEXT, ty, count))]);
            }
            op::G_UDIV | op::G_UREM | op::G_UDIVREM => {
                let inputs = cursor.function.input_pair(inst).map(|input| self.whole_words(cursor, input, bits, false));
                let [quotient, remainder] = [(); 2].map(|()| self.new_home(cursor.function, bits));
                let spare = self.new_scratch(cursor.function, bits);
                divide(cursor, [quotient, remainder], inputs, spare);
                if opcode == op::G_UDIVREM {
                    return Some(smallvec![Outcome::Home(quotient), Outcome::Home(remainder)]);
                }
                let (wanted, other) = if opcode == op::G_UDIV { (quotient, remainder) } else { (remainder, quotient) };
                self.scratch.push(other);
                wanted
            }
            op::G_UNMERGE_VALUES => {
                let whole = self.home(cursor, cursor.function.view(inst, view::G_UNMERGE_VALUES).x);
                let halves = [0, bits].map(|low| Outcome::Home(self.bits_from(cursor, whole, low, bits)));
                return Some(halves.into_iter().collect());
            }
            op::G_MERGE_VALUES if bits.is_multiple_of(16) => {
                let (home, size) = (self.new_home(cursor.function, bits), bits / 16);
                let merge = cursor.function.view(inst, view::G_MERGE_VALUES);
                for (half, offset) in [(merge.low, 0), (merge.high, size.into())] {
                    let (half, start) = (self.home(cursor, half), home.start(cursor));
                    let to = (cursor.offset(start, offset), home.mem(Access::Store, size).piece(offset, size));
                    let from = (half.start(cursor), half.mem(Access::Load, size));
                    copy_bytes(cursor, to, from);
                }
                home
            }
            op::G_ANYEXT | op::G_ZEXT | op::G_SEXT | op::G_ZEXT_INREG | op::G_SEXT_INREG => {
                let (x, kept) = if view::G_ZEXT_INREG.covers(opcode) {
                    let extension = cursor.function.view(inst, view::G_ZEXT_INREG);
                    (extension.x, extension.n as u32)
                } else {
                    let x = cursor.function.unary(inst).x;
                    (x, cursor.ty(x).bits())
                };
                let (x, home) = (self.home(cursor, x), self.new_home(cursor.function, bits));
                home.extend(cursor, x, kept, matches!(opcode, op::G_SEXT | op::G_SEXT_INREG));
                home
            }
            op::G_ADD | op::G_SUB => {
                let [a, b] = cursor.function.input_pair(inst).map(|input| self.home(cursor, input));
                let (home, subtracts) = (self.new_home(cursor.function, bits), opcode == op::G_SUB);
                let carry = cursor.constant(home.word, subtracts.into());
                add(cursor, home, [a, b], subtracts, carry);
                home
            }
            op::G_MUL => {
                let [a, b] = cursor.function.input_pair(inst).map(|input| self.home(cursor, input));
                let home = self.new_home(cursor.function, bits);
                multiply(cursor, home, a, b);
                home
            }
            op::G_UMULH | op::G_SMULH => {
                let is_signed = opcode == op::G_SMULH;
                let [a, b] =
                    cursor.function.input_pair(inst).map(|input| self.whole_words(cursor, input, 2 * bits, is_signed));
                let product = self.new_scratch(cursor.function, 2 * bits);
                multiply(cursor, product, a, b);
                self.bits_from(cursor, product, bits, bits)
            }
            op::G_SHL | op::G_LSHR | op::G_ASHR => {
                let (shifted, is_signed) = (cursor.function.view(inst, view::G_SHL), opcode == op::G_ASHR);
                let x = self.whole_words(cursor, shifted.a, bits, is_signed);
                let mut low = self.low_word(cursor, shifted.n);
                if opcode == op::G_SHL {
                    let zero = cursor.constant(x.word, 0);
                    low = cursor.binary(op::G_SUB, zero, low);
                }
                let home = self.new_home(cursor.function, bits);
                shift(cursor, home, x, low, is_signed);
                home
            }
            op::G_BSWAP | op::G_BITREVERSE => {
                let x = self.home(cursor, cursor.function.unary(inst).x);
                let reversed = self.new_scratch(cursor.function, bits);
                reversed.fill(cursor, 0..x.words, |cursor, at| {
                    let last = x.offset_of(cursor, x.words - 1);
                    let opposite = cursor.binary(op::G_SUB, last, at);
                    let word = x.word_at(cursor, opposite);
                    cursor.compute(opcode, x.word, &[word.into()])
                });
                self.bits_from(cursor, reversed, reversed.bits() - bits, bits)
            }
            _ => return None,
        };
        Some(smallvec![Outcome::Home(home)])
    }

    /// A value extended to the words that hold `bits`.
    fn whole_words(&mut self, cursor: &mut Cursor, value: Value, bits: u32, is_signed: bool) -> Home {
        let home = self.home(cursor, value);
        self.extended(cursor, home, cursor.ty(value).bits(), bits, is_signed)
    }

    /// An amount or an index as a word. It is never poison, since it will be part of an address.
    pub(super) fn low_word(&mut self, cursor: &mut Cursor, value: Value) -> Value {
        let word = self.limits.pointer.to_integer();
        let low = match cursor.function.constant(value) {
            Some(number @ 0..) => return cursor.constant(word, number),
            _ => cursor.resize(op::G_ZEXT, word, value),
        };
        cursor.compute(op::G_FREEZE, word, &[low.into()])
    }

    /// A new home with the `bits` of another from bit `low` up.
    fn bits_from(&mut self, cursor: &mut Cursor, source: Home, low: u32, bits: u32) -> Home {
        let (home, low) = (self.new_home(cursor.function, bits), cursor.constant(source.word, low.into()));
        shift(cursor, home, source, low, false);
        home
    }
}

/// An operation with two results of the type of its inputs.
fn pair<const N: usize>(cursor: &mut Cursor, opcode: Opcode, inputs: [Value; N]) -> [Value; 2] {
    let results = [(); 2].map(|()| cursor.function.new_value(cursor.ty(inputs[0])));
    cursor.emit(opcode, 2, &Vec::from_iter(results.into_iter().chain(inputs).map(Operand::from)));
    results
}

/// Two words plus one.
fn accumulate(cursor: &mut Cursor, [low, high]: [Value; 2], word: Value) -> [Value; 2] {
    let zero = cursor.constant(cursor.ty(word), 0);
    pair(cursor, op::G_ADD_PAIR, [low, high, word, zero])
}

/// Adds `a`, a carry, and `b` or its complement, and gives the carry out of the last word.
fn add(cursor: &mut Cursor, sum: Home, [a, b]: [Home; 2], complements: bool, carry: Value) -> Value {
    let [carry] = sum.fold(cursor, 0..sum.words, [carry], |cursor, at, [carry]| {
        let [a, b] = [a, b].map(|home| home.word_at(cursor, at));
        let b = if complements { cursor.binary_imm(op::G_XOR, b, -1) } else { b };
        let start = [a, cursor.constant(sum.word, 0)];
        let [low, high] = [b, carry].into_iter().fold(start, |so_far, word| accumulate(cursor, so_far, word));
        sum.set_word(cursor, at, low);
        [high]
    });
    carry
}

/// The low words of a product, by adding `b` times each word of `a`.
fn multiply(cursor: &mut Cursor, product: Home, a: Home, b: Home) {
    product.clear(cursor);
    product.fold(cursor, 0..product.words, [], |cursor, row, []| {
        let (factor, zero, step) = (a.word_at(cursor, row), cursor.constant(a.word, 0), a.word.bytes());
        product.count(cursor, (row, product.words * step, step), [zero], |cursor, at, [carry]| {
            let column = cursor.binary(op::G_SUB, at, row);
            let (other, old) = (b.word_at(cursor, column), product.word_at(cursor, at));
            let start = pair(cursor, op::G_UMUL_LOHI, [factor, other]);
            let [low, high] = [old, carry].into_iter().fold(start, |so_far, word| accumulate(cursor, so_far, word));
            product.set_word(cursor, at, low);
            [high]
        });
        []
    });
}

/// The dividend leaves `quotient` at the top, a bit at a time, as the quotient enters at the bottom.
fn divide(cursor: &mut Cursor, [quotient, remainder]: [Home; 2], [dividend, divisor]: [Home; 2], spare: Home) {
    let [zero, one, all] = [0, 1, quotient.bits()].map(|number| cursor.constant(quotient.word, number.into()));
    // The top bits of the quotient are zeros for as long as the remainder is shorter than the divisor.
    let [own, other] = [dividend, divisor].map(|x| count_bits(cursor, op::G_CTLZ, x, x.bits()));
    let longer_by = cursor.binary(op::G_USUBSAT, other, own);
    let steps = cursor.binary(op::G_ADD, longer_by, one);
    let (skipped, low) = (cursor.binary(op::G_SUB, all, steps), cursor.binary(op::G_SUB, steps, all));
    shift(cursor, remainder, dividend, steps, false);
    shift(cursor, quotient, dividend, low, false);
    quotient.count(cursor, (skipped, quotient.bits(), 1), [], |cursor, _, []| {
        let top = add(cursor, quotient, [quotient; 2], false, zero);
        add(cursor, remainder, [remainder; 2], false, top);
        let digit = add(cursor, spare, [remainder, divisor], true, one);
        let fits = cursor.compare(IntPred::Ne, digit, zero);
        remainder.join(cursor, spare, remainder, |cursor, reduced, whole| cursor.select(fits, reduced, whole));
        let low = quotient.word_at(cursor, zero);
        let low = cursor.binary(op::G_OR, low, digit);
        quotient.set_word(cursor, zero, low);
        []
    });
}

/// Takes the bits of `source` from bit `low` up, which may be negative. Outside its words they are its extension.
fn shift(cursor: &mut Cursor, shifted: Home, source: Home, low: Value, is_signed: bool) {
    let top = source.top_word(cursor, source.bits(), false);
    let outside = source.extension(cursor, top, is_signed);
    let word_at = |cursor: &mut Cursor, at| {
        let [start, end] = [0, source.words].map(|word| source.offset_of(cursor, word));
        let is_inside = cursor.compare(IntPred::Ult, at, end);
        let at = cursor.select(is_inside, at, start);
        let word = source.word_at(cursor, at);
        cursor.select(is_inside, word, outside)
    };
    let step = i64::from(source.word.bytes());
    let bytes = cursor.binary_imm(op::G_ASHR, low, 3);
    let first = cursor.binary_imm(op::G_AND, bytes, -step);
    let (below, second) = (word_at(cursor, first), cursor.binary_imm(op::G_ADD, first, step));
    shifted.fold(cursor, 0..shifted.words, [below], |cursor, at, [below]| {
        let from = cursor.binary(op::G_ADD, second, at);
        let above = word_at(cursor, from);
        let word = cursor.compute(op::G_FSHR, source.word, &[above.into(), below.into(), low.into()]);
        shifted.set_word(cursor, at, word);
        [above]
    });
}

/// The highest words that differ decide.
fn compare(cursor: &mut Cursor, predicate: IntPred, a: Home, b: Home, bits: u32) -> Value {
    let decide = |cursor: &mut Cursor, predicate, [a, b]: [Value; 2], so_far| {
        let (are_equal, holds) = (cursor.compare(IntPred::Eq, a, b), cursor.compare(predicate, a, b));
        cursor.select(are_equal, so_far, holds)
    };
    let zero = cursor.constant(a.word, 0);
    let if_equal = cursor.compare(predicate, zero, zero);
    let [so_far] = a.fold(cursor, 0..a.words - 1, [if_equal], |cursor, at, [so_far]| {
        let words = [a, b].map(|home| home.word_at(cursor, at));
        [decide(cursor, predicate.as_unsigned(), words, so_far)]
    });
    let tops = [a, b].map(|home| home.top_word(cursor, bits, predicate.is_signed()));
    decide(cursor, predicate, tops, so_far)
}

/// Counts in a value of so many `bits`, which zeros extend to whole words.
fn count_bits(cursor: &mut Cursor, opcode: Opcode, x: Home, bits: u32) -> Value {
    let zero = cursor.constant(x.word, 0);
    let [count] = x.fold(cursor, 0..x.words, [zero], |cursor, at, [so_far]| {
        let word = x.word_at(cursor, at);
        let own = cursor.compute(opcode, x.word, &[word.into()]);
        let sum = cursor.binary(op::G_ADD, so_far, own);
        [match opcode {
            op::G_CTLZ => {
                let is_zero = cursor.compare(IntPred::Eq, word, zero);
                cursor.select(is_zero, sum, own)
            }
            op::G_CTTZ => {
                let passed = cursor.binary_imm(op::G_SHL, at, 3);
                let were_zeros = cursor.compare(IntPred::Eq, so_far, passed);
                cursor.select(were_zeros, sum, so_far)
            }
            _ => sum,
        }]
    });
    match opcode {
        op::G_CTLZ => cursor.binary_imm(op::G_SUB, count, (x.bits() - bits).into()),
        op::G_CTTZ => cursor.binary_imm(op::G_UMIN, count, bits.into()),
        _ => count,
    }
}
