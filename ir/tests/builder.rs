//! The builder refuses misuse, and its SSA form means what the variables meant.

use std::collections::HashMap;

use tinsel_ir::builder::{BuilderScratch, FunctionBuilder, Memory};
use tinsel_ir::mir::{Align, Block, Entity, Function, Module, Opcode, Origin, Signature, Slot, Ty, Value};
use tinsel_ir::op::view;
use tinsel_ir::{IntPred, Machine, Ordering, Result, c, op};

const POINTER: Ty = Ty::pointer(0, 32);

/// Builds `(s32) -> s32`.
fn build(body: impl FnOnce(&mut FunctionBuilder, Value) -> Result<()>) -> Result<Function> {
    let function = Module::default().define_function("f", Signature::new([Ty::S32], [Ty::S32]))?;
    function.build(|builder| body(builder, builder.param(0)?))
}

fn count(function: &Function, opcode: Opcode) -> usize {
    function.blocks().flat_map(|block| function.insts(block)).filter(|&inst| function.opcode(inst) == opcode).count()
}

#[test]
fn misuse_is_an_error() {
    type Misuse = fn(&mut FunctionBuilder, Value) -> Result<()>;
    let cases: &[(&str, Misuse)] = &[
        ("no parameter 1", |b, _| b.param(1).map(drop)),
        ("must be s32 like", |b, x| b.constant(Ty::S8, 1).and_then(|y| b.binary(op::G_ADD, x, y)).map(drop)),
        ("must be a float", |b, x| b.binary(op::G_FADD, x, x).map(drop)),
        ("takes 1 input, not 2", |b, x| b.binary(op::G_ABS, x, x).map(drop)),
        ("G_ZEXT cannot have", |b, x| b.convert(op::G_ZEXT, Ty::S8, x).map(drop)),
        ("cannot have type f32", |b, _| b.constant(Ty::F32, 1).map(drop)),
        ("not a generic one", |b, x| b.unary(Opcode(u16::MAX), x).map(drop)),
        ("value is of another function", |b, x| b.binary(op::G_ADD, x, Value::new(99)).map(drop)),
        ("block is of another function", |b, _| b.start_block(Block::new(99))),
        ("is of another function", |b, _| b.jump(Block::new(99))),
        ("is of another function", |b, _| b.slot_address(POINTER, Slot::new(0)).map(drop)),
        ("must be a pointer", |b, x| b.load(Ty::S8, x, Memory::natural(Ty::S8)).map(drop)),
        ("cannot have acquire", |b, x| {
            let address = b.reinterpret(POINTER, x)?;
            b.store(x, address, Memory::natural(Ty::S32).atomic(Ordering::Acquire))
        }),
        ("above the limit", |b, _| b.slot(1 << 31, Align::BYTE, false).map(drop)),
        ("1 to 4096 lanes", |b, x| b.splat(u32::MAX, x).map(drop)),
        ("1 to 4096 lanes", |b, _| b.vector(&[]).map(drop)),
        ("the signature has 1", |b, _| b.ret(&[])),
        ("the signature says s8", |b, x| {
            b.call(Module::default().declare("g"), Signature::new([Ty::S8], []), &[x]).map(drop)
        }),
        ("the block has ended", |b, x| b.ret(&[x]).and_then(|()| b.ret(&[x]))),
        ("has already ended", |b, x| b.ret(&[x]).and_then(|()| b.start_block(Block::new(0)))),
        ("does not end in a jump", |_, _| Ok(())),
        ("not in the function", |b, _| {
            let never_started = b.new_block();
            b.jump(never_started)
        }),
        ("the entry block", |b, _| b.jump(Block::new(0))),
        ("two cases for 1", |b, x| b.switch(x, &[(1, Block::new(0)), (1 + (1 << 32), Block::new(0))], Block::new(0))),
        ("cannot hold a value of type s32", |b, x| {
            let variable = b.variable(Ty::F32);
            b.set(variable, x)
        }),
        ("never defined", |b, _| {
            let later = b.placeholder(Ty::S32);
            b.ret(&[later])
        }),
        ("no open placeholder", |b, x| b.fill_in(x, x)),
        ("a phi must come before", |b, _| b.phi(Ty::S32).map(drop)),
        ("does not dominate", |b, x| {
            let (aside, join, condition) = (b.new_block(), b.new_block(), b.compare_imm(IntPred::Eq, x, 0)?);
            b.branch(condition, aside, join)?;
            b.start_block(aside)?;
            let y = b.binary(op::G_ADD, x, x)?;
            b.jump(join)?;
            b.start_block(join)?;
            b.ret(&[y])
        }),
    ];
    for (expected, misuse) in cases {
        let error = build(misuse).expect_err(expected);
        assert!(error.message().contains(expected), "expected `{expected}`, got `{error}`");
    }
}

#[test]
fn a_refused_step_has_its_origin_and_leaves_no_trace() {
    let function = build(|b, x| {
        b.set_origin(Origin::new(7));
        assert_eq!(b.binary(op::G_FADD, x, x).unwrap_err().origin(), Origin::new(7));
        b.ret(&[x])
    });
    assert_eq!(count(&function.unwrap(), op::G_FADD), 0);
}

#[test]
fn a_body_and_a_name_are_given_once() {
    let mut function = build(|b, x| b.ret(&[x])).unwrap();
    assert!(FunctionBuilder::new(&mut function, &mut BuilderScratch::default()).is_err());
    let mut module = Module::default();
    module.define_function("f", Signature::default()).unwrap();
    assert_eq!(module.define_data("f", Vec::new(), Align::BYTE).unwrap_err().message(), "`f` is defined twice");
}

/// `variables[to] = variables[from] + add`, or with no `from` just `add`.
struct Assignment {
    to: usize,
    from: Option<usize>,
    add: i64,
}

/// Assignments, and a switch on one variable.
struct Node {
    assignments: Vec<Assignment>,
    observed: usize,
    targets: Vec<usize>,
}

const VARIABLES: usize = 4;

fn random_graph(rng: &mut fastrand::Rng) -> Vec<Node> {
    let size = rng.usize(2..14);
    let node = |_| Node {
        assignments: (0..rng.usize(0..3))
            .map(|_| Assignment {
                to: rng.usize(..VARIABLES),
                from: rng.bool().then(|| rng.usize(..VARIABLES)),
                add: rng.i64(0..3) * rng.i64(0..1000),
            })
            .collect(),
        observed: rng.usize(..VARIABLES),
        targets: (0..rng.usize(1..4)).map(|_| rng.usize(1..size)).collect(),
    };
    (0..size).map(node).collect()
}

fn build_graph(graph: &[Node], rng: &mut fastrand::Rng) -> Result<Function> {
    build(|b, _| {
        let variables = [(); VARIABLES].map(|()| b.variable(Ty::S32));
        graph[1..].iter().for_each(|_| _ = b.new_block());
        let mut order: Vec<_> = (0..graph.len()).collect();
        rng.shuffle(&mut order);
        for index in order {
            b.start_block(Block::new(index))?;
            for &Assignment { to, from, add } in &graph[index].assignments {
                let value = match from.map(|from| b.get(variables[from])).transpose()? {
                    Some(old) if add == 0 => old,
                    Some(old) => b.binary_imm(op::G_ADD, old, add)?,
                    None => b.constant(Ty::S32, add)?,
                };
                b.set(variables[to], value)?;
            }
            let cases: Vec<_> = (0..).zip(graph[index].targets.iter().map(|&target| Block::new(target))).collect();
            let observed = b.get(variables[graph[index].observed])?;
            b.switch(observed, &cases[1..], cases[0].1)?;
        }
        Ok(())
    })
}

/// Runs a block, and gives what its switch sees. `None` is an undefined value.
fn run_block(function: &Function, block: Block, from: Block, values: &mut HashMap<Value, Option<i64>>) -> Option<i64> {
    let taken = |phi| values[&function.phi_inputs(phi).find(|input| input.1 == from).unwrap().0];
    let phis: Vec<_> = function.phis(block).map(|phi| (function.result(phi), taken(phi))).collect();
    values.extend(phis);
    for inst in function.insts(block) {
        let result = match function.opcode(inst) {
            op::G_CONSTANT => Some(function.view(inst, view::G_CONSTANT).value),
            op::G_ADD => function.input_pair(inst).iter().map(|input| values[input]).sum(),
            op::G_IMPLICIT_DEF => None,
            _ => continue,
        };
        values.insert(function.result(inst), result);
    }
    values[&function.view(function.last_inst(block).unwrap(), view::G_SWITCH).x]
}

#[test]
fn variables_keep_their_values_along_any_path_of_any_graph() {
    for seed in 0..1500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let graph = random_graph(rng);
        let function = build_graph(&graph, rng).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let (mut variables, mut values, mut from, mut at) = ([None; VARIABLES], HashMap::new(), 0, 0);
        for _ in 0..40 {
            for &Assignment { to, from, add } in &graph[at].assignments {
                variables[to] = from.map_or(Some(0), |from| variables[from]).map(|old| old + add);
            }
            let seen = run_block(&function, Block::new(at), Block::new(from), &mut values);
            assert_eq!(seen, variables[graph[at].observed], "seed {seed}, block {at}");
            (from, at) = (at, graph[at].targets[rng.usize(..graph[at].targets.len())]);
        }
    }
}

/// Quadratic work would take hours here, and recursion would overflow the stack.
#[test]
fn many_variables_cross_many_diamonds_with_one_phi_each() {
    const COUNT: usize = 20_000;
    let function = build(|b, x| {
        let condition = b.compare_imm(IntPred::Eq, x, 0)?;
        let variables: Vec<_> = (0..COUNT).map(|_| b.variable(Ty::S32)).collect();
        variables.iter().try_for_each(|&variable| b.set(variable, x))?;
        for &variable in &variables {
            let (aside, join) = (b.new_block(), b.new_block());
            b.branch(condition, aside, join)?;
            b.start_block(aside)?;
            let zero = b.constant(Ty::S32, 0)?;
            b.set(variable, zero)?;
            b.jump(join)?;
            b.start_block(join)?;
        }
        let sum =
            variables.iter().try_fold(x, |sum, &variable| b.get(variable).and_then(|y| b.binary(op::G_ADD, sum, y)))?;
        b.ret(&[sum])
    });
    assert_eq!(count(&function.unwrap(), op::G_PHI), COUNT);
}

fn c_abi() -> c::Abi {
    c::Abi::new(Machine::new(&tinsel_ir::GENERIC, Default::default()))
}

#[test]
fn c_types_that_cannot_be_are_refused() -> Result<()> {
    let abi = c_abi();
    let (int, float) = (abi.scalar(c::Scalar::I32)?, abi.scalar(c::Scalar::F32)?);
    let empty = abi.structure([&int, &abi.array(&int, 0)?])?;
    let bits = abi.packed_structure([c::Member::bit_field(&int, 3)])?;
    let half = abi.array(&int, 1 << 28)?;
    for (error, words) in [
        (abi.scalar(c::Scalar::I128).err(), "no C type `I128`"),
        (abi.scalar(c::Scalar::LongDouble).err(), "no C type `LongDouble`"),
        (abi.array(&int, u64::MAX).err(), "half of the address space"),
        (abi.structure([&half, &half]).err(), "half of the address space"),
        (abi.structure([c::Member::bit_field(&int, 33)]).err(), "1 to 32 bits, not 33"),
        (abi.union([c::Member::bit_field(&float, 3)]).err(), "must be an integer"),
        (abi.prototype([&empty], None).err(), "an empty struct or array"),
        (abi.prototype([], Some(&bits)).err(), "a bit-field in a packed struct"),
    ] {
        assert!(error.as_ref().is_some_and(|error| error.message().contains(words)), "{words}: {error:?}");
    }
    Ok(())
}

#[test]
fn c_calls_are_checked() -> Result<()> {
    type Step<'a> = &'a dyn Fn(&mut FunctionBuilder, tinsel_ir::mir::Value) -> Result<()>;
    let abi = c_abi();
    let int = abi.scalar(c::Scalar::I32)?;
    let pair = abi.structure([&int, &int])?;
    let (own, other) = (abi.prototype([&int], Some(&pair))?, abi.prototype([&pair], None)?);
    let callee = tinsel_ir::builder::Callee::Library("f");
    let steps: [(Step, &str); 6] = [
        (&|builder, _| other.params(builder).map(drop), "not defined with this prototype"),
        (&|builder, _| own.ret(builder, None), "must return a value"),
        (&|builder, x| own.ret(builder, Some(x)), "by its address"),
        (&|builder, x| other.call(builder, callee, &[x]).map(drop), "argument 1 is no scalar"),
        (&|builder, x| own.call(builder, callee, &[x, x]).map(drop), "1 parameters, but the call gives 2"),
        (&|builder, x| own.call_variadic(builder, callee, &[x], &[(x, &int)]).map(drop), "no unnamed arguments"),
    ];
    for (step, words) in steps {
        let built = Module::default().define_function("g", own.signature())?.build(|builder| {
            let x = own.params(builder)?[0];
            step(builder, x)
        });
        assert!(built.as_ref().is_err_and(|error| error.message().contains(words)), "{words}: {:?}", built.err());
    }
    Ok(())
}

#[test]
fn c_types_nest_to_any_depth() -> Result<()> {
    let abi = c_abi();
    let deep = (0..50_000).try_fold(abi.scalar(c::Scalar::F64)?, |inner, _| abi.union([&inner, &inner]))?;
    assert_eq!((deep.size(), abi.prototype([&deep], None)?.signature().params.len()), (8, 1));
    Ok(())
}
