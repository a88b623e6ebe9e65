include "../machine.pat";

select contradictory: G_ADD:s32(a, const k) if k > 4 && k < 3 => ADDI(a, k);
select never_fits: G_SUB:s32(a, const k) if k > 0 => ADDI(a, -k);
