//! Crosses between the simulator and lowered code. Only the target knows its calling convention, so it lowers small
//! generic functions that move arguments and results between a call and a mailbox in memory.

use tinsel_ir::mir::{
    Access, Align, Cursor, Function, HelperSymbol, MemOperand, Operand, Param, Position, Signature, SlotData, SlotKind,
    Symbol, Ty, Value,
};
use tinsel_ir::{IntPred, op};

/// What a stub calls, with no arguments, once the mailbox is filled.
pub(crate) const HOST: &str = "tinsel.host";
/// The mailbox starts with a byte by which the host asks a stub for an unnamed argument, or 0 when it is done.
const HEADER: u64 = 16;
/// The kinds of unnamed argument, which are asked for as 1 and up.
pub(crate) const UNNAMED: [Ty; 3] = [Ty::S32, Ty::S64, Ty::F64];
/// No target's `va_list` is larger.
const LIST_SIZE: u32 = 32;

/// Where arguments and results wait.
#[derive(Clone, Copy)]
pub(crate) struct Mailbox {
    pub address: u64,
    pub pointer: Ty,
}

impl Mailbox {
    /// Each value's type and address.
    pub fn places(self, params: &[Param]) -> impl Iterator<Item = (Ty, u64)> {
        params.iter().scan(self.address + HEADER, |next, param| {
            let place = (param.ty, *next);
            *next += u64::from(param.ty.bytes()).next_multiple_of(HEADER);
            Some(place)
        })
    }

    fn load(self, cursor: &mut Cursor, ty: Ty, address: u64) -> Value {
        let address = cursor.constant(self.pointer, address as i64);
        cursor.load(op::G_LOAD, ty, address, MemOperand::new(Access::Load, ty.bytes(), Align::of(HEADER)))
    }

    fn load_all(self, cursor: &mut Cursor, params: &[Param]) -> Vec<Value> {
        self.places(params).map(|(ty, address)| self.load(cursor, ty, address)).collect()
    }

    fn store_all(self, cursor: &mut Cursor, values: &[Value]) {
        let params: Vec<Param> = values.iter().map(|&value| cursor.ty(value).into()).collect();
        for (&value, (ty, address)) in values.iter().zip(self.places(&params)) {
            let address = cursor.constant(self.pointer, address as i64);
            cursor.store(value, address, MemOperand::new(Access::Store, ty.bytes(), Align::of(HEADER)));
        }
    }

    /// A function that calls `callee` with the mailbox's values and puts the results there.
    pub fn driver(self, callee: &Function, signature: &Signature) -> Function {
        let mut function = blank(callee, Signature::default());
        let (mut cursor, _) = begin(&mut function);
        let arguments = self.load_all(&mut cursor, &signature.params);
        let results = cursor.call(Operand::Symbol(callee.symbol, 0), signature.clone().into(), &arguments);
        self.store_all(&mut cursor, &results);
        cursor.emit(op::G_RETURN, 0, &[]);
        function
    }

    /// A function that hands its arguments to the host, and returns what the host leaves in the mailbox.
    pub fn stub(self, caller: &Function, signature: &Signature) -> Function {
        let mut function = blank(caller, signature.clone());
        let host = function.helper(HelperSymbol::External(HOST));
        let (mut cursor, params) = begin(&mut function);
        self.store_all(&mut cursor, &params);
        let call_host = |cursor: &mut Cursor| drop(cursor.call(host.into(), Signature::default().into(), &[]));
        if signature.variadic.is_some() {
            self.serve_unnamed(&mut cursor, call_host);
        } else {
            call_host(&mut cursor);
        }
        let results: Vec<_> = self.load_all(&mut cursor, &signature.results).into_iter().map(Operand::from).collect();
        cursor.emit(op::G_RETURN, 0, &results);
        function
    }

    /// Calls the host again with each unnamed argument that it asks for.
    fn serve_unnamed(self, cursor: &mut Cursor, call_host: impl Fn(&mut Cursor)) {
        let new_block = |cursor: &mut Cursor| {
            let block = cursor.function.new_block();
            cursor.function.append_block(block);
            block
        };
        let slot = cursor.function.slots.push(SlotData::new(SlotKind::Local, LIST_SIZE, Align::of(8)));
        let list = cursor.slot_address(self.pointer, slot);
        cursor.emit(op::G_VASTART, 0, &[list.into()]);
        let again = new_block(cursor);
        cursor.jump(again);
        cursor.position = Position::End(again);
        call_host(cursor);
        let request = self.load(cursor, Ty::S8, self.address);
        for (number, ty) in (1..).zip(UNNAMED) {
            let (fetch, other) = (new_block(cursor), new_block(cursor));
            let is_asked = cursor.compare_imm(IntPred::Eq, request, number);
            cursor.branch(is_asked, fetch, other);
            cursor.position = Position::End(fetch);
            let value = cursor.compute(op::G_VAARG, ty, &[list.into()]);
            self.store_all(cursor, &[value]);
            cursor.jump(again);
            cursor.position = Position::End(other);
        }
    }
}

/// What makes adapters differ.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum AdapterKey {
    Driver(Symbol),
    /// By the caller's CPU and features, and the signature.
    Stub(Option<String>, Option<String>, Box<Signature>),
}

/// An empty function for the same CPU as `model`.
fn blank(model: &Function, signature: Signature) -> Function {
    let mut function = Function::new(model.symbol, signature);
    function.attributes.cpu = model.attributes.cpu.clone();
    function.attributes.features = model.attributes.features.clone();
    function
}

fn begin(function: &mut Function) -> (Cursor<'_>, Vec<Value>) {
    let entry = function.new_block();
    function.append_block(entry);
    let params: Vec<_> = function.signature.params.clone().iter().map(|param| function.new_value(param.ty)).collect();
    let mut cursor = Cursor::new(function, Position::End(entry));
    cursor.emit(op::G_PARAMS, params.len(), &params.iter().map(|&param| param.into()).collect::<Vec<_>>());
    (cursor, params)
}
