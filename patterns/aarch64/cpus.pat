// The versions and CPUs. A name in quotes is a switch, as LLVM and `--features` spell it.

architecture "armv8-a" if triple("aarch64", "arm64");
refuse "the target `{triple}` is not supported: its pointers have 32 bits" if environment("*ilp32");

// Each brings those of its extensions that rules ask about.
version "v8.1a", "v8.2a", "v8.3a": "crc", "lse";
for name in ["v8.4a", "v8.5a", "v8.6a", "v8.7a", "v8.8a", "v8.9a", "v9a"] { version name: "v8.3a", "lse2"; }
for minor in [1, 2, 3, 4, 5, 6, 7] { version "v9.{minor}a": "v9a"; }
extension "lse";

cpu "a64fx", "carmel", "cortex-a55", "cortex-a65", "cortex-a75", "cortex-a76", "cortex-a77", "cortex-a78", "cortex-a78c",
    "cortex-x1", "cortex-x1c", "neoverse-e1", "neoverse-n1", "tsv110": "v8.2a";
cpu "ampere1", "ampere1a", "ampere1b", "apple-m1", "apple-m2", "apple-m3", "apple-m4", "cortex-a510", "cortex-a520",
    "cortex-a710", "cortex-a715", "cortex-a720", "cortex-a725", "cortex-x2", "cortex-x3", "cortex-x4", "cortex-x925",
    "grace", "neoverse-n2", "neoverse-n3", "neoverse-v1", "neoverse-v2", "neoverse-v3", "oryon-1": "v8.4a";
// Code for any other runs on ARMv8.0-A.
cpu "*";

demand "strict-align", "execute-only", "fix-cortex-a53-835769", "reserve-x30", "reserve-lr-for-ra";
// Floats and their registers cannot be done without.
for name in ["fp-armv8", "neon"] {
    demand name;
    assume name;
    refuse "the feature `-{name}` is not supported" if !name;
}

// Optional parts of the architecture, which no code has to use.
harmless "aes altnzcv am amvs b16b16 bf16 brbe bti btie ccdp ccidx ccpp chk clrbhb cmh cmpbr complxnum CONTEXTIDREL2 cpa",
    "crypto cssc d128 dit dotprod ecv el2vmsa el3 ete f16f32dot f16f32mm f16mm f32mm f64mm f8f16mm f8f32mm faminmax fgt",
    "flagm fp16fml fp8 fp8dot2 fp8dot4 fp8fma fpac fpmr fprcvt fptoint fullfp16 gcie gcs hbc hcx i8mm ite jsconv lor",
    "ls64 lscp lse128 lsfe lsui lut mec mops mops-go mpam mpamv2 mte mtetc nmi nv occmo pan pan-rwv pauth pauth-lr",
    "pcdphint perfmon poe2 pops predres prfm-slc-target rand ras rasv2 rcpc rcpc-immo rcpc3 rdm rme sb sel2 sha2 sha3",
    "sm4 spe spe-eef specres2 specrestrict ssbs tev the tlb-rmi tlbid tlbiw tme tracev8.4 trbe uaops vh wfxt xs",
    "v8* v9* sve* ssve* sme*";
// These ask for what is always done, or choose between ways to do the same thing.
harmless "addr-lsl-* aggressive-* alternate-* alu-lsl-* arith-* ascend-* avoid-* balance-* cmp-bcc-* disable-*",
    "enable-select-* exynos-cheap-* fmv force-32bit-* fuse-* ldp-aligned-* lsl-fast max-interleave-* no-bti-at-* no-neg-*",
    "no-sve-* no-zcz-* outline-atomics predictable-* reserve-x18 slow-* store-pair-* stp-aligned-* use-* zcm* zcz*";

// ---- What the rules ask about

feature crc;
feature lse2;                                // an LDP or STP of 16 aligned bytes is atomic
feature unaligned_access = !"strict-align";  // loads and stores take any address
feature execute_only;                        // code cannot be read, so it holds no tables
feature fix_cortex_a53_835769;               // no multiply-add of 64 bits may come straight after an access

// The register belongs to the program or its platform.
for n in [1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 20, 21, 22, 23, 24, 25, 26, 27, 28] {
    demand "reserve-x{n}";
    feature reserve_x#n;
    role reserved: x#n needs reserve_x#n;
}
feature reserve_x30 = "reserve-x30" || "reserve-lr-for-ra";
role reserved: x30 needs reserve_x30;
