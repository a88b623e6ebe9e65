include "../machine.pat";

list ten = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
for a in ten, b in ten, c in ten, d in ten, e in ten, f in ten { }
