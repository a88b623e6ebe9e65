// The architectures and CPUs. A name in quotes is a switch, as LLVM and `--features` spell it.

architecture "armv7-a": "dsp" if triple("*v7", "*v7a", "*v7ve", "*v7l", "*v7hl", "*v7neon");
architecture "armv7-r": "hwdiv", "dsp" if triple("*v7r");
architecture "armv6-m" if triple("*v6m");
architecture "armv8-m.base": "hwdiv" if triple("*v8m.base");
architecture "armv7-m": "hwdiv" if triple("*v7m");
architecture "armv7e-m": "hwdiv", "dsp" if triple("*v7em");
architecture "armv8-m.main": "hwdiv" if triple("*v8m.main");
architecture "armv8.1-m.main": "hwdiv", "lob" if triple("*v8.1m.main");
architecture "arm" if triple("arm", "thumb");

refuse "the target `{triple}` is not supported: it does not follow the EABI"
    if environment("*") && !environment("*eabi", "*eabihf", "android");
refuse "the target names no version of the ARM architecture: use a triple such as `thumbv7em-none-eabihf`, or name a CPU"
    if "arm";
refuse "{architecture} has no floating-point unit and no DSP extension" if thumb1 && ("fpregs" || "dsp");
refuse "{architecture} cannot pass floats in registers: use a triple that does not end in `hf`" if thumb1 && hard_float;
refuse "execute-only code needs MOVW and MOVT, which {architecture} does not have" if execute_only && !thumb2_basics;

cpu "cortex-m0", "cortex-m0plus", "cortex-m1", "sc000": "armv6-m";
cpu "cortex-m23": "armv8-m.base";
cpu "cortex-m3": "armv7-m", "overlapping-loads", "slow-branch" { load 1; multiply 1; divide 1; }
// These wait for a result within its instruction, but for a float's last cycle.
cpu "cortex-m4": "armv7e-m", "vfp4d16sp", "overlapping-loads", "slow-mla", "slow-branch" { load 1; multiply 1; divide 1; float 2; float_multiply_add 2; }
cpu "cortex-m7": "armv7e-m", "fp-armv8d16", "fast-fma";
cpu "cortex-m33", "cortex-m35p": "armv8-m.main", "dsp", "fp-armv8d16sp";
cpu "cortex-m55": "armv8.1-m.main", "fp-armv8d16", "mve.fp";
cpu "cortex-m52", "cortex-m85": "armv8.1-m.main", "fp-armv8d16", "mve.fp", "pacbti";
cpu "cortex-r5": "armv7-r", "vfp3d16";
cpu "cortex-a5": "armv7-a", "vfp4", "neon", "mp";
cpu "cortex-a7": "armv7-a", "vfp4", "neon", "hwdiv", "armv7ve";
cpu "cortex-a8": "armv7-a", "neon";
cpu "cortex-a9": "armv7-a", "neon", "fp16", "mp";
cpu "cortex-a12", "cortex-a15", "cortex-a17": "armv7-a", "vfp4", "neon", "hwdiv", "armv7ve", "fast-fma";

// Where no CPU is named, hard floats mean the least unit that the architecture can have.
assume "vfp3d16" if !cpu("*") && hard_float && a_profile;
assume "vfp4d16sp" if !cpu("*") && hard_float && "armv7e-m";
assume "fp-armv8d16sp" if !cpu("*") && hard_float && v8m && thumb2;
assume "fast-fma" if !cpu("*") && a_profile;
assume "thumb-mode" if !triple("arm*");

// ---- Timings, in cycles until the result can be read

timing load: 3;
timing multiply: 3;
timing divide: 8;
timing float: 4;
timing float_multiply_add: 8;

// ---- Switches

extension "dsp", "hwdiv", "lob", "mp", "virtualization", "fpregs", "fp16", "d32", "fast-fma", "pacbti";
extension "overlapping-loads", "slow-mla", "slow-branch";
extension "armv7ve": "mp", "virtualization";
extension "fp64", "vfp2sp": "fpregs";
extension "vfp2": "vfp2sp", "fp64";
extension "vfp3d16sp": "vfp2sp";
extension "vfp3d16": "vfp3d16sp", "vfp2";
extension "vfp3sp": "vfp3d16sp", "d32";
extension "vfp3": "vfp3d16", "vfp3sp";
extension "vfp4d16sp": "vfp3d16sp", "fp16";
extension "vfp4d16": "vfp4d16sp", "vfp3d16";
extension "vfp4sp": "vfp4d16sp", "vfp3sp";
extension "vfp4": "vfp4d16", "vfp4sp", "vfp3";
extension "fp-armv8d16sp": "vfp4d16sp";
extension "fp-armv8d16": "fp-armv8d16sp", "vfp4d16";
extension "fp-armv8sp": "fp-armv8d16sp", "vfp4sp";
extension "fp-armv8": "fp-armv8d16", "fp-armv8sp", "vfp4";
extension "fullfp16": "fp-armv8d16sp";
extension "neon": "vfp3";
extension "mve": "dsp", "fpregs";
extension "mve.fp": "mve", "fullfp16";

demand "strict-align", "read-tp-tpidruro", "reserve-r9", "long-calls", "execute-only", "thumb-mode", "8msecext";
demand "soft-float": !"fpregs";

// These ask for what is always done, or allow instructions that no rule uses.
harmless "aclass aes atomics-32 bf16 cde cdecp* crypto db dotprod fix-cmse-cve-2021-35465 fix-cortex-a57-aes-1742098",
    "fp16fml fpregs16 fpregs64 hwdiv-arm i8mm mclass neonfp no-bti-at-return-twice no-neg-immediates noarm",
    "perfmon ras rclass sb sha2 thumb2 trustzone v6 v6k v6t2 v7";
unsupported "armv* v4* v5* v6* v7* v8* v9*";

// ---- What the rules ask about

feature thumb1 = "armv6-m" || "armv8-m.base";
feature thumb2 = !"armv6-m" && !"armv8-m.base";         // as of ARMv7
feature thumb2_basics = !"armv6-m";                     // MOVW, MOVT, B.W, CBZ and the exclusive accesses
feature a_profile = "armv7-a" || "armv7-r";             // or R, which has its instructions; all others are M profile
feature v8m = "armv8-m.base" || "armv8-m.main" || "armv8.1-m.main";
feature v8_1m = "armv8.1-m.main";
feature cmse = "8msecext" && ("armv8-m.base" || "armv8-m.main" || "armv8.1-m.main");  // the code runs in the secure state
feature lob = "lob" && "armv8.1-m.main";                // the loop instructions
feature dsp = "dsp" && !"armv7-m";
feature hwdiv = "hwdiv" && !"armv6-m";                  // SDIV and UDIV
feature crc;                                            // CRC32
feature mp = "mp" && "armv7-a";                         // PLDW
feature virtualization = "virtualization" && "armv7-a"; // the registers of other modes
feature overlapping_loads = "overlapping-loads";        // a load takes a cycle less after another
feature slow_branch = "slow-branch";                    // a taken branch takes three cycles
// LDR, LDRH, STR and STRH take any address.
feature unaligned_access = !"strict-align" && !"armv6-m" && !"armv8-m.base";

feature fp32 = "vfp3d16sp";                             // a VFPv3 unit for single precision
feature fp64 = "vfp3d16sp" && "fp64";                   // and for double precision too
feature d32 = "vfp3d16sp" && "d32";                     // it has d16 to d31
feature fp16 = "vfp3d16sp" && "fp16";                   // conversions to and from half precision
feature vfp4 = "vfp4d16sp";                             // fused multiply-add
feature fast_fma = "vfp4d16sp" && "fast-fma";           // fusing is no slower than multiplying and then adding
feature slow_mla = "slow-mla";                          // VMLA takes longer than VMUL and VADD
feature fp_armv8 = "fp-armv8d16sp";                     // VRINT, VMINNM and VMAXNM
feature mve = "vfp3d16sp" && "mve";
feature mve_float = "mve.fp";

feature pic = relocation_model("pic");                  // the code may be loaded anywhere
feature reserve_r9;                                     // r9 belongs to the platform
feature execute_only;                                   // code cannot be read, so it holds no tables
feature joins_variables;                                // at -Os, small variables share an address
assume joins_variables;
feature long_calls;                                     // a function may lie beyond the reach of BL
feature thread_register = "read-tp-tpidruro" && ("armv7-a" || "armv7-r");  // TPIDRURO holds the thread pointer
// Floats are passed in the floating-point unit's registers.
feature hard_float = !"soft-float" && (environment("*hf") || !triple("*") && !"armv7-m" && !"armv6-m" && !"armv8-m.base");
