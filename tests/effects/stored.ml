open Effect
open Effect.Deep

type _ Effect.t += Park : int Effect.t | Ask : int Effect.t

let parked : (int, int) continuation option ref = ref None

let body () =
  Printf.printf "%d\n" (perform Ask);
  let x = perform Park in
  Printf.printf "%d %d\n" x (perform Ask);
  x

let park () = match body () with x -> x * 2 | effect Park, k -> parked := Some k; 0
let wake () = continue (Option.get !parked) 30
let answering x f = match f () with r -> r + x | effect Ask, k -> continue k x

let () =
  Printf.printf "%d\n" (answering 1 park);
  Printf.printf "%d\n" (answering 2 wake)
