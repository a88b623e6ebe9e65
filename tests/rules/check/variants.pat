include "../machine.pat";

variant reversed: ADD => SUB;
variant immediate: ADD => ADDI;
variant reversed: ADD => MUL;
variant reversed: SHL => SHRR;
