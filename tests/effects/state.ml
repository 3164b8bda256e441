open Effect
open Effect.Deep

type _ Effect.t += Get : int Effect.t | Put : int -> unit Effect.t

let body () =
  let before = perform Get in
  perform (Put (before * 2));
  Printf.printf "%d\n" (perform Get);
  perform (Put (perform Get + 1));
  before

let () =
  let run =
    match body () with
    | x -> fun s -> Printf.printf "%d %d\n" x s; x + s
    | effect Get, k -> fun s -> continue k s s
    | effect Put s, k -> fun _ -> continue k () s
  in
  Printf.printf "%d\n" (run 21)
