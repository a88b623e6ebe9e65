// The CPUs. A name in quotes is a switch, as LLVM and `--features` spell it.

architecture "x86-64" if triple("x86_64");
refuse "the target `{triple}` is not supported: its pointers have 32 bits" if environment("*x32");

// Floats and their registers cannot be done without.
for name in ["x87", "sse", "sse2", "cmov"] {
    demand name;
    assume name;
    refuse "the feature `-{name}` is not supported" if !name;
}

extension "sse4.1";
extension "sse4.2", "avx": "sse4.1";

cpu "x86-64-v2", "nehalem", "westmere", "silvermont", "goldmont", "tremont": "sse4.2", "popcnt";
cpu "sandybridge", "ivybridge": "sse4.2", "popcnt", "avx";
cpu "x86-64-v3", "x86-64-v4", "haswell", "broadwell", "skylake", "skylake-avx512", "cascadelake", "icelake-client",
    "icelake-server", "tigerlake", "alderlake", "raptorlake", "meteorlake", "sapphirerapids", "emeraldrapids",
    "graniterapids", "znver1", "znver2", "znver3", "znver4", "znver5": "sse4.2", "popcnt", "avx", "lzcnt", "bmi", "bmi2";
// Code for any other runs on the first x86-64.
cpu "*";

// Optional parts of the architecture, which no code has to use.
harmless "64bit 3dnow* adx aes amx-* avx2 avx10* avx512* avxifma avxneconvert avxvnni* ccmp cf cldemote clflushopt clwb",
    "clzero cmpccxadd crc32 cx16 cx8 egpr enqcmd evex512 f16c fma fma4 fsgsbase fxsr gfni hreset invpcid kl lwp mmx movbe",
    "movdir64b movdiri movrs mwaitx ndd nf nopl pclmul pconfig pku ppx prefetchi prfchw ptwrite push2pop2 raoint rdpid",
    "rdpru rdrnd rdseed rtm sahf serialize sgx sha sha512 shstk sm3 sm4 sse3 sse4a ssse3 tbm tsxldtrk uintr usermsr vaes",
    "vpclmulqdq waitpkg wbnoinvd widekl xop xsave* zu";
// These choose between ways to do the same thing.
harmless "ermsb false-deps-* fast-* fsrm idiv* macrofusion prefer-* slow-* vzeroupper";

// ---- What the rules ask about

feature bmi, bmi2, lzcnt, popcnt;
feature rounding = "sse4.1";
feature avx;                      // other compilers pass long vectors in registers that these rules do not have
feature unaligned_access = "x86-64";
