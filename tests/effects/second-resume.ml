open Effect
open Effect.Deep

type _ Effect.t += Ask : int Effect.t

let () =
  Printf.printf "%d\n"
    (match Printf.printf "%d\n" (perform Ask); 10 with
    | x -> x
    | effect Ask, k ->
        let first = continue k 1 in
        let second = try continue k 2 with Continuation_already_resumed -> 200 in
        let third = try discontinue k Not_found with Continuation_already_resumed -> 3000 in
        first + second + third)
