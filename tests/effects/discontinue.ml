open Effect
open Effect.Deep

type _ Effect.t += Read : int -> int Effect.t
exception Failed of int

let body () =
  Printf.printf "%d\n" (try perform (Read 1) with Failed x -> -x);
  Printf.printf "%d\n" (try perform (Read 2) with Failed x -> -x);
  perform (Read 3)

let () =
  Printf.printf "%d\n"
    (match body () with
    | x -> x
    | exception Failed x -> x * 100
    | effect Read x, k -> if x mod 2 = 0 then continue k (x * 10) else discontinue k (Failed x) + 1)
