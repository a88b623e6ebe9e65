break session.c:10
continue
#> area \(shape=.*, scale=3\) at .*session.c:10
next
#> 11\s+total \*= shape->corner.y;
print total
#> = 5\n
print *shape
#> \{corner = \{x = 2, y = 4\}, colour = GREEN, is_filled = 1, name = .* "box"\}
backtrace
#> #0 .*area .*session.c:11
#> #1 .*doubled \(shape=.*, scale=3\) .*session.c:17
#> #2 .*descend \(depth=0\) .*session.c:22
#> #3 .*descend \(depth=1\) .*session.c:22
#> #4 .*descend \(depth=2\) .*session.c:22
#> #5 .*main \(\) .*session.c:27
finish
#> Value returned is .* = 60
print last.corner
#> \{x = 2, y = 4\}
