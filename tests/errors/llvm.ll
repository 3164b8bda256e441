define i32 @misspelt(i32 %x) {
  %a = ad i32 %x, 1
  %b = add i32 %x 1
  %c = store i32 %x, ptr null
  %d = select i1 true, i32 1
  %e = add i32 %x, 1.5
  ret i32 %x
}

define int @untyped() {
  ret i32 0
}

define void @open(i1 %c) {
first:
  %x = add i32 1, 2
second:
  ret void
}

%stray = add i32 1, 2

define i32 @cut(%struct.pair %p) {
  %first = extractvalue %struct.pair %p, 0
