; A group that is not a comdat: the linker keeps every copy.
;! on: aarch64
;! has: (?m)^(\(unknown\) )?group section.*\[counters\]
;! lacks: COMDAT
target triple = "aarch64-linux-gnu"
$counters = comdat nodeduplicate
@counters = internal global i64 0, section "counts", comdat
