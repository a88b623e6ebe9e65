// Annotations are for tools that read IR, and stay out of the object.
//! on: m4 aarch64_pie plain_pie
//! has: tagged
//! lacks: llvm\.metadata
//! on: aarch64_pie plain_pie
//! flags: -O0
//! options: -O0
//! lacks: llvm\.metadata
struct Record { __attribute__((annotate("field"))) int id; };
__attribute__((annotate("global"))) int tagged;
int total(struct Record *record) {
    __attribute__((annotate("local"))) int sum = record->id;
    return __builtin_annotation(sum, "value");
}
