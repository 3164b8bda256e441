# ARGS: 3 4 2
# Is a + b computed on every path? Is a * b?
B1:  x = a + b
     if n > 0 goto B3
B2:  y = a * b
     a = a + 1
     z = a + b
     goto B4
B3:  z = a * b
     n = n - 1
B4:  y = a + b
     if n > 0 goto B3
B5:  print x, y, z
