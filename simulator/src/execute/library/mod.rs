//! The functions that a program may call without defining them.
//!
//! Their names and meanings are written out here, and not taken from the rules, so that a rule which calls the wrong
//! one is caught.

mod arithmetic;
mod atomic;
mod c;
mod print;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use tinsel_ir::mir::{Convention, Signature, Ty};
use tinsel_ir::tables::Bits;

pub use self::c::Heap;
use crate::fault::Run;
use crate::word::{Word, Words};
use crate::{Datum, Fault, Image, Simulator};

/// The type of a parameter or result.
#[derive(Clone, Copy)]
enum Kind {
    Fixed(Ty),
    Pointer,
    /// `size_t`.
    Size,
}

const INT: Kind = Kind::Fixed(Ty::S32);

impl Kind {
    fn ty(self, image: &Image) -> Ty {
        match self {
            Kind::Fixed(ty) => ty,
            Kind::Pointer => image.pointer,
            Kind::Size => image.pointer.to_integer(),
        }
    }
}

/// What a call gives.
pub enum Reply {
    Results(Vec<Words>),
    /// Call again with one more unnamed argument, of this type.
    Needs(Ty),
}

type Compute = dyn Fn(&[Bits]) -> Option<Vec<Bits>> + Send + Sync;
type Act = dyn Fn(&mut Simulator, &[u64]) -> Run<u64> + Send + Sync;

enum Body {
    /// Gives `None` where the behaviour is undefined.
    Pure(Box<Compute>),
    /// Takes and gives integers and pointers.
    Acting(Box<Act>),
    /// Like `printf`. The last named argument is the format; the text goes to the function, with those before.
    Formatting(fn(&mut Simulator, &[u64], &[u8]) -> Run),
}

/// A function of the library.
pub struct Routine {
    name: String,
    params: Vec<Kind>,
    results: Vec<Kind>,
    body: Body,
}

#[derive(Default)]
struct Library(FxHashMap<String, Routine>);

impl Library {
    fn add(&mut self, name: &str, params: &[Kind], results: &[Kind], body: Body) {
        self.0.insert(name.into(), Routine { name: name.into(), params: params.into(), results: results.into(), body });
    }

    fn pure(
        &mut self,
        name: &str,
        params: &[Ty],
        result: Ty,
        body: impl Fn(&[Bits]) -> Option<Bits> + Send + Sync + 'static,
    ) {
        let params: Vec<_> = params.iter().copied().map(Kind::Fixed).collect();
        self.add(name, &params, &[Kind::Fixed(result)], Body::Pure(Box::new(move |x| Some(vec![body(x)?]))));
    }

    fn acting(
        &mut self,
        name: &str,
        params: &[Kind],
        results: &[Kind],
        body: impl Fn(&mut Simulator, &[u64]) -> Run<u64> + Send + Sync + 'static,
    ) {
        self.add(name, params, results, Body::Acting(Box::new(body)));
    }
}

pub fn find(name: &str) -> Option<&'static Routine> {
    static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
        let mut library = Library::default();
        for add in [arithmetic::add_to, atomic::add_to, c::add_to, print::add_to] {
            add(&mut library);
        }
        library
    });
    LIBRARY.0.get(name)
}

impl Routine {
    pub fn signature(&self, image: &Image) -> Signature {
        let types = |kinds: &[Kind]| kinds.iter().map(|kind| kind.ty(image)).collect::<Vec<_>>();
        let mut signature = Signature::new(types(&self.params), types(&self.results));
        signature.variadic = matches!(self.body, Body::Formatting(_)).then_some(self.params.len() as u32);
        if self.name.starts_with("__aeabi_") || image.runtime_helpers.contains(&self.name.as_str()) {
            signature.convention = Convention::Runtime;
        }
        signature
    }

    pub fn call(&self, simulator: &mut Simulator, arguments: &[Datum]) -> Run<Reply> {
        let Some((named, unnamed)) = arguments.split_at_checked(self.params.len()) else {
            return Err(Fault::undefined(format!("`{}` is called with too few arguments", self.name)));
        };
        let image = simulator.image;
        let resized = named.iter().zip(&self.params);
        let named: Vec<Word> =
            resized.map(|(datum, kind)| simulator.retype(datum.words.clone(), kind.ty(image))[0]).collect();
        let numbers =
            |simulator: &Simulator| named.iter().map(|&word| simulator.known(&[word])).collect::<Run<Vec<_>>>();
        let results = match &self.body {
            Body::Pure(compute) => {
                let results = compute(&named.iter().map(|word| word.value()).collect::<Vec<_>>());
                results
                    .ok_or_else(|| Fault::undefined(format!("the behaviour of `{}` is undefined here", self.name)))?
            }
            Body::Acting(act) => vec![Bits::number(act(simulator, &numbers(simulator)?)?.into())],
            Body::Formatting(deliver) => {
                let numbers = numbers(simulator)?;
                let text = match print::format(simulator, numbers[numbers.len() - 1], unnamed)? {
                    Ok(text) => text,
                    Err(missing) => return Ok(Reply::Needs(missing)),
                };
                deliver(simulator, &numbers, &text)?;
                vec![Bits::number(text.len() as i128)]
            }
        };
        let is_unknown = simulator.is_strict && named.iter().any(|word| word.undefined != 0);
        let finish = |(kind, value): (&Kind, Bits)| match kind.ty(image) {
            ty if is_unknown => [Word::garbage(ty.bits(), &mut simulator.rng)].into(),
            ty if ty.is_float() => [Word::from(value).with_any_nan()].into(),
            ty => [value.resize(ty.bits()).into()].into(),
        };
        Ok(Reply::Results(self.results.iter().zip(results).map(finish).collect()))
    }
}
