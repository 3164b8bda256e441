open Effect
open Effect.Deep

type _ Effect.t += Ask : int Effect.t
exception Failed of int

let check x = if x > 2 then raise (Failed x) else x
let body () = check (perform Ask)

let inner () =
  match body () with
  | x -> x
  | exception Failed x -> Printf.printf "1 %d\n" x; raise (Failed (x * 10))

let outer (answer : int) =
  match inner () with
  | x -> x
  | effect Ask, k -> (
      try continue k answer with Failed x -> Printf.printf "2 %d\n" x; raise (Failed (x + 1)))

let () =
  for answer = 2 to 4 do
    match outer answer with
    | x -> Printf.printf "0 %d\n" x
    | exception Failed x -> Printf.printf "3 %d\n" x
  done
