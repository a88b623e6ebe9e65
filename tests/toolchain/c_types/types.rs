//! Random types, each in C and as `tinsel::c` describes it.

use anyhow::Result;
use fastrand::Rng;
use std::fmt::Write;
use tinsel::c::{self, Member, Scalar};
use tinsel::mir::Align;

const SCALARS: [(Scalar, &str); 18] = [
    (Scalar::F32, "float"),
    (Scalar::F64, "double"),
    (Scalar::LongDouble, "long double"),
    (Scalar::Bool, "_Bool"),
    (Scalar::Char, "char"),
    (Scalar::I8, "signed char"),
    (Scalar::U8, "unsigned char"),
    (Scalar::I16, "short"),
    (Scalar::U16, "unsigned short"),
    (Scalar::I32, "int"),
    (Scalar::U32, "unsigned"),
    (Scalar::I64, "long long"),
    (Scalar::U64, "unsigned long long"),
    (Scalar::I128, "__int128"),
    (Scalar::U128, "unsigned __int128"),
    (Scalar::Long, "long"),
    (Scalar::UnsignedLong, "size_t"),
    (Scalar::Pointer, "void *"),
];
const RECORDS: usize = 60;
const MAX_BYTES: u64 = 200;

#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub ty: c::Type,
}

pub struct Types {
    pub scalars: Vec<Named>,
    pub records: Vec<Named>,
    /// Their definitions, and assertions of our layouts.
    pub text: String,
}

impl Types {
    pub fn new(abi: &c::Abi, rng: &mut Rng) -> Result<Types> {
        let named = |&(scalar, name): &(_, &str)| Some(Named { name: name.into(), ty: abi.scalar(scalar).ok()? });
        let mut types =
            Types { scalars: SCALARS.iter().filter_map(named).collect(), records: Vec::new(), text: String::new() };
        types.scalars.clone().iter().try_for_each(|scalar| types.assert_layout(scalar))?;
        while types.records.len() < RECORDS {
            types.add_record(abi, rng)?;
        }
        Ok(types)
    }

    /// Floats are favoured, as the conventions treat them apart.
    pub fn scalar(&self, rng: &mut Rng) -> &Named {
        let among = if rng.u8(..3) == 0 { 2 } else { self.scalars.len() };
        &self.scalars[rng.usize(..among)]
    }

    fn add_record(&mut self, abi: &c::Abi, rng: &mut Rng) -> Result<()> {
        let floats =
            Vec::from_iter(self.scalars.iter().filter(|scalar| scalar.ty.scalar().is_some_and(|ty| ty.is_float())));
        let only = (rng.u8(..4) == 0).then(|| floats[rng.usize(..floats.len())]);
        let (mut members, mut body) = (Vec::new(), String::new());
        for index in 0..1 + rng.usize(..5).min(rng.usize(..6)) {
            let small = self.records.iter().filter(|record| record.ty.size() <= 16).collect::<Vec<_>>();
            let Named { name, ty } = match (only, rng.u8(..6)) {
                (_, 0) if let Some(record) = rng.choice(small) => record,
                (Some(only), _) => only,
                (None, 1) if let Some(record) = rng.choice(&self.records) => record,
                _ => self.scalar(rng),
            };
            members.push(match (rng.u8(..16), ty.scalar().filter(|ty| ty.is_scalar())) {
                (0..3, _) => {
                    let length = rng.u64(1..=4);
                    write!(body, " {name} m{index}[{length}];")?;
                    abi.array(ty, length)?.into()
                }
                (3..6, Some(integer)) => {
                    let bits = rng.u32(1..=integer.bits());
                    write!(body, " {name} m{index} : {bits};")?;
                    Member::bit_field(ty, bits)
                }
                (6, _) => {
                    let align = Align::of(4 << rng.u8(..4)).max(ty.align());
                    write!(body, " _Alignas({}) {name} m{index};", align.bytes())?;
                    Member::aligned(ty, align)
                }
                _ => {
                    write!(body, " {name} m{index};")?;
                    ty.into()
                }
            });
        }
        let (keyword, ty) = match rng.u8(..7) {
            0 => ("union", abi.union(members)?),
            1 => ("struct __attribute__((packed))", abi.packed_structure(members)?),
            _ => ("struct", abi.structure(members)?),
        };
        if ty.size() <= MAX_BYTES {
            let record = Named { name: format!("T{}", self.records.len()), ty };
            writeln!(self.text, "typedef {keyword} {{{body} }} {};", record.name)?;
            self.assert_layout(&record)?;
            self.records.push(record);
        }
        Ok(())
    }

    fn assert_layout(&mut self, Named { name, ty }: &Named) -> Result<()> {
        let mut facts = format!("sizeof({name}) == {} && _Alignof({name}) == {}", ty.size(), ty.align().bytes());
        for (index, field) in ty.fields().iter().enumerate().filter(|(_, field)| field.bits.is_none()) {
            write!(facts, " && offsetof({name}, m{index}) == {}", field.offset)?;
        }
        Ok(writeln!(self.text, "_Static_assert({facts}, \"\");")?)
    }
}
