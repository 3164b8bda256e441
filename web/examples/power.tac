# ARGS: 5 3
# x to the power n, by squaring.
B1:  r := 1
B2:  if n = 0 goto B6
B3:  odd := n mod 2
     if odd = 0 goto B5
B4:  r := r * x
B5:  x := x * x
     n := n / 2
     goto B2
B6:  print r
