open Effect
open Effect.Deep

type _ Effect.t += Ask : int -> int Effect.t

let body () =
  let a = perform (Ask 1) in
  a + perform (Ask 2)

let inner () =
  match body () with
  | x -> x
  | effect Ask x, k -> Printf.printf "1 %d\n" x; continue k (perform (Ask (x * 10)) + 1)

let () =
  Printf.printf "%d\n"
    (match inner () with x -> x | effect Ask x, k -> Printf.printf "2 %d\n" x; continue k (x * 2))
