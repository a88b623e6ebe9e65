break session.toy:16
continue
#> main \(\) at .*session.toy:16
print point
#> \{x = 3, y = 4, next = 0x0\}
step
#> weigh \(point=.*, rounds=3\) at .*session.toy:[67]
tbreak 9
ignore $bpnum 2
continue
#> 9\s+total \+= round \* point.y;
info locals
#> round = 2\ntotal = 7
print scale + point->y
#> = 11
backtrace
#> #0 .*weigh .*session.toy:9
#> #1 .*main \(\) .*session.toy:16
finish
#> Value returned is .* = 18
