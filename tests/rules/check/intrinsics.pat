include "../machine.pat";

intrinsic twice(x) => G_ADD(x, x);
intrinsic selected(x) => ADD(x, x);
intrinsic too_many(x) => twice(x, x);
intrinsic too_early(x) => later(x);
intrinsic later(x) => G_SHL(x, x + 1);
intrinsic of_a_number(1) => 1;
intrinsic promising(x) => nsw G_ADD(x, x);
