//! LLVM IR that grows in one direction, to show work that is worse than linear.

/// A name, and what makes a module with so many of the thing.
pub type Shape = (&'static str, fn(usize) -> String);

pub const SHAPES: [Shape; 15] = [
    ("chained operations", chain),
    ("loads and stores", accesses),
    ("branch diamonds", diamonds),
    ("live values", live_values),
    ("switch cases", switch_cases),
    ("phi inputs", phi_inputs),
    ("stack objects", stack_objects),
    ("loops", loops),
    ("calls", calls),
    ("functions", functions),
    ("globals", globals),
    ("variables", variables),
    ("flags", flags),
    ("inlined calls", inlined_calls),
    ("nested calls", nested_calls),
];

/// `item` for 1 to `count`, with the number before it.
fn each(count: usize, item: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|number| item(number, number - 1)).collect()
}

/// The body starts in block `%b0`, with `%v0` to work on.
fn function(body: String, result: &str) -> String {
    format!(
        "declare i32 @other(i32)\ndefine i32 @f(i32 %v0, i32 %y, ptr %p, ptr %q) {{\nb0:\n{body}  ret i32 {result}\n}}\n"
    )
}

fn chain(count: usize) -> String {
    let operators = ["add", "xor", "mul", "sub", "or", "mul"];
    function(each(count, |n, m| format!("  %v{n} = {} i32 %v{m}, %y\n", operators[n % 6])), &format!("%v{count}"))
}

fn accesses(count: usize) -> String {
    let item = |n, _| {
        format!(
            "  %from{n} = getelementptr i32, ptr %p, i32 {n}
  %v{n} = load i32, ptr %from{n}
  %to{n} = getelementptr i32, ptr %q, i32 {n}
  store i32 %v{n}, ptr %to{n}\n"
        )
    };
    function(each(count, item), "0")
}

fn diamonds(count: usize) -> String {
    let item = |n, m| {
        format!(
            "  %c{n} = icmp ult i32 %v{m}, {n}
  br i1 %c{n}, label %left{n}, label %right{n}
left{n}:
  %l{n} = load i32, ptr %p
  br label %b{n}
right{n}:
  %r{n} = mul i32 %v{m}, %y
  store i32 %r{n}, ptr %q
  br label %b{n}
b{n}:
  %v{n} = phi i32 [ %l{n}, %left{n} ], [ %r{n}, %right{n} ]\n"
        )
    };
    function(each(count, item), &format!("%v{count}"))
}

fn live_values(count: usize) -> String {
    let loads = each(count, |n, _| format!("  %v{n} = load volatile i32, ptr %p\n"));
    let stores = each(count, |n, _| format!("  store volatile i32 %v{n}, ptr %q\n"));
    function(format!("{loads}  br label %next\nnext:\n{stores}"), "0")
}

/// Dense runs with gaps between them, so that both tables and comparisons are needed.
fn switch_cases(count: usize) -> String {
    let cases = each(count, |n, _| format!("    i32 {}, label %b{n}\n", n + n / 16 * 1000));
    let arms = each(count, |n, _| format!("b{n}:\n  store i32 {n}, ptr %p\n  br label %end\n"));
    function(format!("  switch i32 %v0, label %end [\n{cases}  ]\n{arms}end:\n"), "0")
}

fn phi_inputs(count: usize) -> String {
    let item = |n, m| {
        format!(
            "  %v{n} = load volatile i32, ptr %p\n  %c{n} = icmp ult i32 %v{n}, %v{m}\n  br i1 %c{n}, label %end, label %b{n}\nb{n}:\n"
        )
    };
    let inputs = each(count, |n, m| format!("[ %v{n}, %b{m} ], "));
    function(format!("{}  br label %end\nend:\n  %r = phi i32 {inputs}[ 0, %b{count} ]\n", each(count, item)), "%r")
}

fn stack_objects(count: usize) -> String {
    let item = |n, _| {
        format!(
            "  call void @llvm.lifetime.start.p0(ptr %s{n})
  store volatile ptr %s{n}, ptr %p
  call void @llvm.lifetime.end.p0(ptr %s{n})\n"
        )
    };
    function(each(count, |n, _| format!("  %s{n} = alloca [{} x i32]\n", 1 + n % 3)) + &each(count, item), "0")
}

fn loops(count: usize) -> String {
    let item = |n, m| {
        format!(
            "  br label %loop{n}
loop{n}:
  %i{n} = phi i32 [ 0, %b{m} ], [ %next{n}, %loop{n} ]
  %at{n} = getelementptr i32, ptr %p, i32 %i{n}
  store i32 {n}, ptr %at{n}
  %next{n} = add nuw i32 %i{n}, 1
  %more{n} = icmp ne i32 %next{n}, %y
  br i1 %more{n}, label %loop{n}, label %b{n}
b{n}:\n"
        )
    };
    function(each(count, item), "0")
}

fn calls(count: usize) -> String {
    let item = |n, m| format!("  %a{n} = add i32 %v{m}, %y\n  %v{n} = call i32 @other(i32 %a{n})\n");
    function(each(count, item), &format!("%v{count}"))
}

fn functions(count: usize) -> String {
    let item = |n, m| {
        format!(
            "define i32 @f{n}(i32 %x) {{\n  %y = call i32 @f{m}(i32 %x)\n  %z = add i32 %y, {n}\n  ret i32 %z\n}}\n"
        )
    };
    "declare i32 @f0(i32)\n".to_owned() + &each(count, item)
}

fn globals(count: usize) -> String {
    let globals = each(count, |n, m| format!("@g{n} = global {{ i32, ptr }} {{ i32 {n}, ptr @g{m} }}\n"));
    format!(
        "@g0 = external global i32\n{globals}{}",
        function(each(count, |n, _| format!("  store i32 %y, ptr @g{n}\n")), "0")
    )
}

/// Each is set on both ways of a branch of its own, and read at the end.
fn variables(count: usize) -> String {
    let declared = each(count, |n, _| format!("  %s{n} = alloca i32\n"));
    let set = |n, m| {
        format!(
            "  %x{n} = load volatile i32, ptr %p
  store i32 %x{n}, ptr %s{n}
  %c{n} = icmp ult i32 %x{n}, %y
  br i1 %c{n}, label %t{n}, label %b{n}
t{n}:
  store volatile i32 {m}, ptr %q
  store i32 {m}, ptr %s{n}
  br label %b{n}
b{n}:\n"
        )
    };
    let read = |n, m| format!("  %r{n} = load i32, ptr %s{n}\n  %v{n} = xor i32 %v{m}, %r{n}\n");
    function(declared + &each(count, set) + &each(count, read), &format!("%v{count}"))
}

/// One variable that is set and tested over and over, beside a loop that tests at its top.
fn flags(count: usize) -> String {
    let item = |n, m| {
        format!(
            "  %x{n} = load volatile i32, ptr %p
  %c{n} = icmp ult i32 %x{n}, %y
  store i32 0, ptr %flag
  br i1 %c{n}, label %set{n}, label %test{n}
set{n}:
  store volatile i32 {m}, ptr %q
  store i32 1, ptr %flag
  br label %test{n}
test{n}:
  %f{n} = load i32, ptr %flag
  %is{n} = icmp ne i32 %f{n}, 0
  br i1 %is{n}, label %top{n}, label %b{n}
top{n}:
  %w{n} = load volatile i32, ptr %q
  %more{n} = icmp ne i32 %w{n}, 0
  br i1 %more{n}, label %body{n}, label %b{n}
body{n}:
  store volatile i32 %w{n}, ptr %p
  br label %top{n}
b{n}:
  %v{n} = add i32 %v{m}, %f{n}\n"
        )
    };
    function("  %flag = alloca i32\n".to_owned() + &each(count, item), &format!("%v{count}"))
}

fn inlined_calls(count: usize) -> String {
    let callee = "define internal i32 @small(i32 %x, ptr %p) alwaysinline {
  %c = icmp ult i32 %x, 9
  br i1 %c, label %note, label %end
note:
  store volatile i32 %x, ptr %p
  br label %end
end:
  %r = mul i32 %x, %x
  ret i32 %r
}\n";
    let calls = each(count / 2, |n, m| format!("  %v{n} = call i32 @small(i32 %v{m}, ptr %p)\n"));
    callee.to_owned() + &function(calls, &format!("%v{}", count / 2))
}

/// Each function is called once, by the next.
fn nested_calls(count: usize) -> String {
    let item = |n, m| {
        format!(
            "define internal i32 @f{n}(i32 %x, ptr %p) {{
  %r = call i32 @f{m}(i32 %x, ptr %p)
  store volatile i32 %r, ptr %p
  %s = mul i32 %r, %x
  ret i32 %s
}}\n"
        )
    };
    let last = function(format!("  %r = call i32 @f{count}(i32 %y, ptr %p)\n"), "%r");
    "declare i32 @f0(i32, ptr)\n".to_owned() + &each(count, item) + &last
}
