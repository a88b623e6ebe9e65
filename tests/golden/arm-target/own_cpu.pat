// A core whose loads are ready at once.
cpu "quick-loads": "armv7-m" { load 1; }
