x = a +
while x > 0 do
y = x ^ 2
if x > 0 then y = 1
3 + x = y
B0 -> , B1
x y
z = 99999999999999999999
q = `
