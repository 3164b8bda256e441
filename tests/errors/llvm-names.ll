define i32 @names(i32 %count) {
  %a = add i32 %cuont, 1
  br label %exti
exit:
  ret i32 %a
}

define i64 @types(i32 %x) {
  %wide = add i64 %x, 1
  %sum = fadd i32 %x, %x
  %odd = icmp less i32 %x, %x
  ret i64 %wide
}

define i32 @phis(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %x = phi i32 [ 1, %then ]
  ret i32 %x
}

define i32 @dominance(i1 %c) {
  br i1 %c, label %then, label %join
then:
  %x = add i32 1, 2
  br label %join
join:
  ret i32 %x
}
