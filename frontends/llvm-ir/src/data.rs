//! Initialisers: constants as bytes and relocations.

use tinsel_ir::Result;
use tinsel_ir::mir::{Data, Piece, Symbol, Ty, sign_extend};

use crate::lexer::{Lexer, shown, unescape};
use crate::literal::{self, Words};
use crate::types::{AggregateId, Members, Type, Types, spelling};
use crate::{Source, fault, unsupported};

/// A shorter run of zeros joins the bytes before it.
const LONG_RUN: u64 = 32;

/// `symbol + offset - relative_to`, which is all that a linker can work out.
#[derive(Clone, Copy, Default)]
pub struct Address {
    pub symbol: Option<Symbol>,
    pub relative_to: Option<Symbol>,
    pub offset: i64,
}

impl Address {
    fn number(offset: i64) -> Address {
        Address { offset, ..Address::default() }
    }

    fn as_number(self) -> Option<i64> {
        self.symbol.or(self.relative_to).is_none().then_some(self.offset)
    }

    fn negated(self) -> Address {
        Address { symbol: self.relative_to, relative_to: self.symbol, offset: self.offset.wrapping_neg() }
    }

    fn plus(self, other: Address) -> Option<Address> {
        let (mut added, mut taken) = ([self.symbol, other.symbol], [self.relative_to, other.relative_to]);
        for symbol in &mut added {
            if let Some(same) = taken.iter_mut().find(|same| symbol.is_some() && **same == *symbol) {
                (*symbol, *same) = (None, None);
            }
        }
        let only = |[a, b]: [Option<Symbol>; 2]| a.and(b).is_none().then_some(a.or(b));
        Some(Address {
            symbol: only(added)?,
            relative_to: only(taken)?,
            offset: self.offset.wrapping_add(other.offset),
        })
    }
}

/// Reads the contents of one global.
pub struct Initializer<'a> {
    source: &'a Source<'a>,
    types: Types<'a>,
    pub lex: Lexer<'a>,
    pieces: Vec<Piece>,
    size: u64,
}

impl<'a> Initializer<'a> {
    pub fn new(source: &'a Source<'a>, types: Types<'a>, lex: Lexer<'a>) -> Initializer<'a> {
        Initializer { source, types, lex, pieces: Vec::new(), size: 0 }
    }

    pub fn finish(self) -> Data {
        self.pieces.into()
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.size += bytes.len() as u64;
        match self.pieces.last_mut() {
            Some(Piece::Bytes(last)) => last.extend_from_slice(bytes),
            _ => self.pieces.push(Piece::Bytes(bytes.to_vec())),
        }
    }

    fn pad_to(&mut self, size: u64) {
        let count = size - self.size;
        match self.pieces.last_mut() {
            _ if count == 0 => {}
            Some(Piece::Zeros(last)) => *last += count,
            Some(Piece::Bytes(last)) if count < LONG_RUN => last.resize(last.len() + count as usize, 0),
            _ => self.pieces.push(Piece::Zeros(count)),
        }
        self.size = size;
    }

    /// Reads a constant, and writes it with the padding that its type has in an array.
    pub fn constant(&mut self, ty: Type) -> Result<()> {
        let end = self.size + self.types.size(ty);
        self.unpadded(ty)?;
        self.pad_to(end);
        Ok(())
    }

    fn is_blank(&mut self) -> bool {
        let lex = &mut self.lex;
        lex.eat_word("zeroinitializer") || lex.eat_word("undef") || lex.eat_word("poison")
    }

    fn unpadded(&mut self, ty: Type) -> Result<()> {
        match ty {
            _ if self.is_blank() => Ok(()),
            Type::Value(ty) if !ty.is_vector() => self.scalar(ty),
            Type::Value(ty) | Type::OneLane(ty) => self.vector(ty),
            Type::Aggregate(id) => self.aggregate(id),
            Type::Void => Ok(()),
        }
    }

    fn member_type(&mut self, expected: Type) -> Result<Type> {
        let at = self.lex.at();
        let ty = self.types.parse_sized(&mut self.lex)?;
        self.types.expect(ty, expected, at).map(|()| ty)
    }

    fn aggregate(&mut self, id: AggregateId) -> Result<()> {
        let (at, start, aggregate) = (self.lex.at(), self.size, *self.types.aggregate(id));
        let wrong_count = || fault(at, format!("the constant must have {} members, like its type", aggregate.count));
        if matches!(aggregate.members, Members::Array(Type::Value(Ty::S8))) && self.lex.eat(b'c') {
            let bytes = unescape(self.lex.string()?);
            self.bytes(&bytes);
            return if bytes.len() as u64 == aggregate.count { Ok(()) } else { Err(wrong_count()) };
        }
        self.lex.enter()?;
        let is_array = matches!(aggregate.members, Members::Array(_));
        let is_packed = !is_array && self.lex.eat(b'<');
        let (open, close) = if is_array { (b'[', b']') } else { (b'{', b'}') };
        self.lex.expect(open)?;
        let mut index = 0;
        while self.lex.has_item(close, index == 0)? {
            let (expected, offset) = self.types.member(id, index).ok_or_else(wrong_count)?;
            self.pad_to(start + offset);
            let ty = self.member_type(expected)?;
            self.unpadded(ty)?;
            index += 1;
        }
        if is_packed {
            self.lex.expect(b'>')?;
        }
        self.lex.leave();
        if index == aggregate.count { Ok(()) } else { Err(wrong_count()) }
    }

    fn vector(&mut self, ty: Ty) -> Result<()> {
        let (element, bits, start) = (ty.element(), ty.element_bits() as usize, self.size);
        let is_splat = self.lex.eat_word("splat");
        self.lex.expect(if is_splat { b'(' } else { b'<' })?;
        let first = self.lex;
        let mut packed = vec![0u8; if bits % 8 == 0 { 0 } else { ty.bytes() as usize }];
        for lane in 0..ty.lanes() as usize {
            if is_splat {
                self.lex = first;
            } else if lane != 0 {
                self.lex.expect(b',')?;
            }
            self.member_type(Type::Value(element))?;
            if packed.is_empty() {
                self.pad_to(start + (lane * bits / 8) as u64);
                self.unpadded(Type::Value(element))?;
            } else if !self.is_blank() {
                let words = literal::scalar(&mut self.lex, element)?.ok_or_else(|| self.lex.expected("a number"))?;
                for (bit, place) in (0..bits).zip(lane * bits..) {
                    let word = words.get(bit / 64).unwrap_or(&0);
                    packed[place / 8] |= ((word >> (bit % 64) & 1) as u8) << (place % 8);
                }
            }
        }
        if !packed.is_empty() {
            self.bytes(&packed);
        }
        self.lex.expect(if is_splat { b')' } else { b'>' })
    }

    fn words(&mut self, mut words: Words, ty: Ty) {
        let (count, top) = (ty.bits().div_ceil(64) as usize, ty.bits().wrapping_neg() % 64);
        words.resize(count, 0);
        words[count - 1] &= u64::MAX >> top;
        for (index, word) in words.iter().enumerate() {
            self.bytes(&word.to_le_bytes()[..(ty.bytes() as usize - 8 * index).min(8)]);
        }
    }

    fn scalar(&mut self, ty: Ty) -> Result<()> {
        let at = self.lex.at();
        let number = match literal::small_integer(&mut self.lex, ty) {
            Some(number) => number,
            None if let Some(words) = literal::scalar(&mut self.lex, ty)? => {
                self.words(words, ty);
                return Ok(());
            }
            None => match self.address(ty)? {
                Address { symbol: Some(symbol), relative_to, offset } if matches!(ty.bits(), 8 | 16 | 32 | 64) => {
                    self.pieces.push(Piece::Address { symbol, offset, relative_to, bytes: ty.bytes() as u8 });
                    self.size += u64::from(ty.bytes());
                    return Ok(());
                }
                address => address.as_number().ok_or_else(|| unlinkable(at, "this use of an address"))?,
            },
        };
        let mut words = Words::from_elem((number >> 63) as u64, ty.bits().div_ceil(64) as usize);
        words[0] = number as u64;
        self.words(words, ty);
        Ok(())
    }

    fn typed_address(&mut self) -> Result<(Ty, Address)> {
        let ty = self.types.parse_value(&mut self.lex)?;
        Ok((ty, self.address(ty)?))
    }

    /// Reads an integer or a pointer, which may be a constant expression.
    pub fn address(&mut self, ty: Ty) -> Result<Address> {
        let (start, at) = (self.lex, self.lex.at());
        if !ty.is_pointer() && (!ty.is_scalar() || ty.bits() > 64) {
            return Err(start.expected(&format!("a literal of type `{}`", spelling(ty))));
        }
        if let Some(words) = literal::scalar(&mut self.lex, ty)? {
            return Ok(Address::number(sign_extend(words.first().map_or(0, |&word| word as i64), ty.bits())));
        }
        let named = |symbol| Address { symbol: Some(symbol), ..Address::default() };
        self.lex.enter()?;
        let address = match self.lex.word() {
            b"" | b"dso_local_equivalent" | b"no_cfi" if self.lex.peek() == b'@' && ty.is_pointer() => {
                named(self.source.symbol(&mut self.lex)?)
            }
            b"blockaddress" => named(self.source.labels.parse(&mut self.lex, &self.source.module)?),
            b"undef" | b"poison" => Address::default(),
            b"getelementptr" => self.element_address()?,
            word @ (b"ptrtoint" | b"ptrtoaddr" | b"inttoptr" | b"bitcast" | b"addrspacecast" | b"trunc" | b"zext"
            | b"sext") => self.cast(word == b"sext", ty, at)?,
            word @ (b"add" | b"sub" | b"mul" | b"xor" | b"and" | b"or" | b"shl") => self.arithmetic(word, at)?,
            _ => return Err(start.expected(&format!("a constant of type `{}`", spelling(ty)))),
        };
        self.lex.leave();
        Ok(Address { offset: sign_extend(address.offset, ty.bits()), ..address })
    }

    fn open(&mut self) -> Result<()> {
        crate::body::flags(&mut self.lex)?;
        self.lex.expect(b'(')
    }

    fn cast(&mut self, is_signed: bool, to: Ty, at: usize) -> Result<Address> {
        self.open()?;
        let (from, address) = self.typed_address()?;
        self.lex.expect_word("to")?;
        self.member_type(Type::Value(to))?;
        self.lex.expect(b')')?;
        match address.as_number() {
            _ if to.bits() <= from.bits() => Ok(address),
            Some(number) if !is_signed => Ok(Address::number(number & !(-1 << from.bits()))),
            Some(_) => Ok(address),
            None => Err(unlinkable(at, "widening an address")),
        }
    }

    fn arithmetic(&mut self, operator: &[u8], at: usize) -> Result<Address> {
        self.open()?;
        let (ty, a) = self.typed_address()?;
        self.lex.expect(b',')?;
        self.member_type(Type::Value(ty))?;
        let b = self.address(ty)?;
        self.lex.expect(b')')?;
        let result = match operator {
            b"add" => a.plus(b),
            b"sub" => a.plus(b.negated()),
            _ => a.as_number().zip(b.as_number()).map(|(a, b)| match operator {
                b"mul" => Address::number(a.wrapping_mul(b)),
                b"xor" => Address::number(a ^ b),
                b"and" => Address::number(a & b),
                b"or" => Address::number(a | b),
                _ => Address::number(a.wrapping_shl(b as u32)),
            }),
        };
        result.ok_or_else(|| unlinkable(at, &format!("this `{}` of addresses", shown(operator))))
    }

    fn element_address(&mut self) -> Result<Address> {
        self.open()?;
        let mut ty = self.types.parse_sized(&mut self.lex)?;
        self.lex.expect(b',')?;
        let (_, mut address) = self.typed_address()?;
        let mut is_first = true;
        while self.lex.has_item(b')', false)? {
            self.lex.eat_word("inrange");
            let at = self.lex.at();
            let index = self.typed_address()?.1.as_number().ok_or_else(|| unlinkable(at, "an address as an index"))?;
            let mut bytes = index.wrapping_mul(self.types.size(ty) as i64);
            if !std::mem::take(&mut is_first) {
                (ty, bytes) = self.types.step(ty, index, at)?;
            }
            address.offset = address.offset.wrapping_add(bytes);
        }
        Ok(address)
    }
}

#[cold]
fn unlinkable(at: usize, what: &str) -> tinsel_ir::Error {
    unsupported(
        at,
        format_args!("{what} in an initialiser"),
        "a linker can only add a number to an address, or subtract two",
    )
}
