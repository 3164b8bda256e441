open Effect
open Effect.Deep

type _ Effect.t += Scale : int -> int Effect.t

let body () =
  let total = ref 0 and last = ref 0 in
  for i = 1 to 3 do
    for j = 1 to i do
      if (i + j) mod 2 = 0 then last := perform (Scale (!total + j));
      total := !total + !last
    done;
    Printf.printf "%d %d %d\n" i !last !total
  done;
  !total

let () = Printf.printf "%d\n" (match body () with x -> x | effect Scale x, k -> continue k (x * 3))
