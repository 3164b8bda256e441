open Effect
open Effect.Deep

type _ Effect.t += Ask : int Effect.t | Log : int * int -> unit Effect.t

let body () =
  perform (Log (1, perform Ask));
  perform (Log (2, perform Ask));
  5

let inner () = match body () with x -> x * 2 | effect Ask, k -> continue k 7 + 100
let middle () = match inner () with x -> x + perform Ask | effect Ask, k -> continue k 8

let () =
  Printf.printf "%d\n"
    (match middle () with
    | x -> x
    | effect Ask, k -> continue k 9
    | effect Log (a, b), k ->
        Printf.printf "%d %d\n" a b;
        let result = continue k () in
        Printf.printf "%d %d\n" a result;
        result + 1000)
